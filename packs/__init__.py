"""The pack format and the bundled packs."""
