"""Crashes, purges and faults under load."""
