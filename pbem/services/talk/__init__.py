"""What people at a table write to one another."""
