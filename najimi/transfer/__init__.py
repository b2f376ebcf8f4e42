"""Moving data in and out: import, export, backup and restore."""
