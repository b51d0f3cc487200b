"""Playing by mail: the inbox, the outbox and all that is done with each."""
