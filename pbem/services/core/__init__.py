"""What every service works with: the site, a transaction and a loaded campaign."""
