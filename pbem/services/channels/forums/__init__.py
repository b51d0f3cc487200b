"""Playing in forum threads, and posting to them and to webhooks."""
