"""The four memory layers, the ledger, the vector index and search."""
