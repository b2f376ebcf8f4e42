"""Numbered changes to the ledger's tables."""
