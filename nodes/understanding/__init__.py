"""Reading what a customer sent."""
