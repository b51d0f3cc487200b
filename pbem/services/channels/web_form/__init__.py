"""Playing by the forms and buttons of the web pages."""
