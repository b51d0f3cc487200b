"""People coming and going: invitations, replacements and absences."""
