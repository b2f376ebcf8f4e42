"""Ranking one customer's records for a query."""
