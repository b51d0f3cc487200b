"""Playing from a program, by JSON and a token."""
