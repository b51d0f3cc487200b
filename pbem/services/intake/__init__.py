"""The one way in for what people send, whichever channel brought it."""
