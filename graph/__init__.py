"""The StateGraph, its routing, and the factory that Studio loads."""
