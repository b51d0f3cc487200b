"""The game's address, and the tokens that tie an answer to the mail it answers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from pbem.marks import MESSAGE_ID_PREFIX, TOKEN_PATTERN

_IN_ADDRESS = re.compile(rf"\+({TOKEN_PATTERN})@")
_IN_MESSAGE_ID = re.compile(rf"<{re.escape(MESSAGE_ID_PREFIX)}({TOKEN_PATTERN})@")
_IN_SUBJECT = re.compile(rf"\[{re.escape(MESSAGE_ID_PREFIX)}({TOKEN_PATTERN})]")


@dataclass(frozen=True)
class GameAddress:
    """Derives reply addresses and Message-IDs from the game's own address."""

    address: str
    plus_addressing: bool = True

    @property
    def domain(self) -> str:
        """Returns the part after the @."""
        return self.address.rpartition("@")[2]

    def reply_to(self, token: str) -> str:
        """Returns the address to answer, with the token if plus addressing is on."""
        return self.address.replace("@", f"+{token}@") if self.plus_addressing else self.address

    def mailto(self, token: str, subject: str, lines: Iterable[str] = ()) -> str:
        """Returns a link that starts a mail to the game, with the token in it.

        A fresh mail has no In-Reply-To, so without plus addresses the subject has the token.
        """
        if not self.plus_addressing:
            subject += f" [{MESSAGE_ID_PREFIX}{token}]"
        fields = urlencode({"subject": subject, "body": "\r\n".join(lines)}, quote_via=quote)
        return f"mailto:{quote(self.reply_to(token), safe='@+')}?{fields}"

    def message_id(self, token: str) -> str:
        """Returns the Message-ID of our mail with this token, which a reply brings back."""
        return f"<{MESSAGE_ID_PREFIX}{token}@{self.domain}>"

    def reference(self, token: str) -> str:
        """Returns an id with the token, which comes back in References if ours is replaced."""
        return f"<{MESSAGE_ID_PREFIX}{token}@reply.{self.domain}>"

    def is_ours(self, recipient: str) -> bool:
        """Returns whether a recipient is the game's address, with or without a plus tag."""
        local, _at, domain = recipient.lower().rpartition("@")
        own = self.address.rpartition("@")[0]
        return domain == self.domain and (local == own or local.startswith(f"{own}+"))


def reply_tokens(recipients: Iterable[str], references: Iterable[str], subject: str) -> list[str]:
    """Returns our tokens in a mail's recipients, references and subject, most telling first."""
    found = [_IN_ADDRESS.search(recipient.lower()) for recipient in recipients]
    found += [_IN_MESSAGE_ID.match(reference.lower()) for reference in references]
    found.append(_IN_SUBJECT.search(subject.lower()))
    return list(dict.fromkeys(match[1] for match in found if match))
