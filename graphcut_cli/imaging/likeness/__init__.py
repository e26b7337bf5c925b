"""Finding in other images what the labels of some examples show."""
