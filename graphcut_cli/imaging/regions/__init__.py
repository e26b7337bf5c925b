"""Regions of a picture, and what the fitted models say of them. Segments and objects use both."""
