"""Many small objects on a background, each with a label of its own."""
