"""Pure functions of strings, in English and Japanese."""
