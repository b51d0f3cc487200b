"""Tables, transactions and the two hash chains."""

from pbem.db import (
    api_tables,
    builder_tables,
    chain_tables,
    form_tables,
    forum_login_tables,
    forum_nickname_tables,
    forum_tables,
    mail_tables,
    mailing_tables,
    order_tables,
    server_tables,
    tables,
    talk_tables,
    world_tables,
)

# Whoever has `Base` must find every table in it.
__all__ = [
    "api_tables",
    "builder_tables",
    "chain_tables",
    "form_tables",
    "forum_login_tables",
    "forum_nickname_tables",
    "forum_tables",
    "mail_tables",
    "mailing_tables",
    "order_tables",
    "server_tables",
    "tables",
    "talk_tables",
    "world_tables",
]
