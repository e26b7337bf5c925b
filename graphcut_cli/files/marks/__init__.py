"""Boxes, clicks, scribbles, trimaps and data sets' annotations, from text, files and arrays."""
