"""Boxes, scribbles and trimaps, from text, files and arrays."""
