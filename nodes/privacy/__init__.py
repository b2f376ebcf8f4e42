"""What a customer asks of the memory itself: to show, to forget, or not to store."""
