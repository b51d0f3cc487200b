"""Tending what has been told: facts, pictures, and passages to take out."""
