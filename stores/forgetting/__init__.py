"""Purging, and the removals that fall due with time."""
