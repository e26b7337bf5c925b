"""An image as a graph, and the way back from its parts to pixels."""
