"""What the support team's own work leaves in the ledger."""
