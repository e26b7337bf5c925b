"""Fitting the shipped models. `make fit` runs it."""
