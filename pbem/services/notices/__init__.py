"""What the services have to tell, one type for each thing, and who gets it."""
