"""The vector index, which the ledger can always rebuild."""
