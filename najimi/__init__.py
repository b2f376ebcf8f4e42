"""Najimi: a customer-support assistant that remembers each customer."""
