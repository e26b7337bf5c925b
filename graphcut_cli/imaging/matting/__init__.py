"""Opacity and true colours along the edge of a cut-out."""
