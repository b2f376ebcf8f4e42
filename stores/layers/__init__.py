"""What each layer of memory holds, and the rules by which it changes."""
