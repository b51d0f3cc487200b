"""Signatures and footers, which are left out only on evidence."""
