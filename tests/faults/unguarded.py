"""`pbem`, with one guard switched off if one is named, to show that the harness can fail."""

import sys
import threading

from pbem.cli import main


def copies():
    """Every copy of a message counts."""
    from pbem.services.channels.mail.screening import Screened

    Screened.fingerprint = None


def commit_first():
    """A mail gets its 250 a second before it is stored."""
    from pbem.services.channels.mail import inbox

    store = inbox.store_mail
    inbox.store_mail = lambda *arguments: threading.Timer(1, store, arguments).start()


GUARDS = {"copies": copies, "commit-first": commit_first}

if __name__ == "__main__":
    if guard := sys.argv.pop(1):
        GUARDS[guard]()
    main()
