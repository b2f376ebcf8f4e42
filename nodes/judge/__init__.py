"""The judge: a model reads the customer's new message and proposes what to remember."""
