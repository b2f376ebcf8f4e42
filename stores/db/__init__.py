"""The ledger: its tables, transactions, locks and migrations."""
