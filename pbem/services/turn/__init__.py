"""The turn's life cycle and its clock, and the arbiter's part in them."""
