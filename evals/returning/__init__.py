"""Tenants who come back to a property manager's desk over months, with memory on and off."""
