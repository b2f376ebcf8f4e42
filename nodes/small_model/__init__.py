"""The adapter that lets a small local model answer the assistant's questions, in small steps.

All that exists only for that model is here. The assistant on a capable model does not need it.
A constant named `X_FROM` is the least probability, or score, at which X is taken to hold.
"""
