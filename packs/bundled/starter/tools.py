"""Stands in for the library's own system, which stays the source of truth."""

from typing import Any

LOANS: dict[tuple[str, str], dict[str, Any]] = {
    ("u_001", "LN-100"): {"title": "Kitchen Gardens", "fee": 3},
    ("u_001", "LN-200"): {"title": "Old Maps", "fee": 40},
}


def find_loan(loan_id: str, customer_id: str) -> dict[str, Any] | None:
    """One of the customer's loans, with its late fee."""
    return LOANS.get((customer_id, loan_id))
