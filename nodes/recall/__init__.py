"""What the four recall nodes share."""
