"""Readers of the public data sets, one file for each."""
