"""Players' words that are not in the game: drafts, proposals and kept texts."""
