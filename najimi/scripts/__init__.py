"""Scripted sessions: their format, playing them, and learning from them."""
