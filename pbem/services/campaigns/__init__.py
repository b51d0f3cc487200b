"""Creating a campaign, changing its settings and exporting its record."""
