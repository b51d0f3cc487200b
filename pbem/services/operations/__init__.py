"""What keeps a site running, and what its host needs to watch it."""
