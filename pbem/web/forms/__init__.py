"""Filling in the forms of a page after it is rendered, and what they send back."""
