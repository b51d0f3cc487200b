"""Where outgoing mail lands while no SMTP server is set: one .eml file each, for the operator."""

from dataclasses import dataclass
from email import policy
from email.message import EmailMessage
from email.parser import BytesParser
from pathlib import Path

from pbem.mail.transport import UnreachableError


@dataclass(frozen=True)
class CaptureFolder:
    """Captures outgoing mail as files in a folder, in place of an SMTP server."""

    folder: Path

    def send(self, sender: str, recipient: str, message: bytes, name: str) -> None:
        """Writes the mail as `name`.eml, which appears only once it is whole."""
        unfinished = self.folder / f".{name}"
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            unfinished.touch(mode=0o600)
            unfinished.write_bytes(message)
            unfinished.replace(self.folder / f"{name}.eml")
        except OSError as error:
            raise UnreachableError(str(error)) from error

    def close(self) -> None:
        """Does nothing, because nothing stays open between mails."""

    def names(self) -> list[str]:
        """Returns the names of the captured mails, newest first."""
        return sorted((path.stem for path in self.folder.glob("*.eml")), reverse=True)

    def read(self, name: str, headers_only: bool = False) -> EmailMessage:
        """Returns the captured mail of that name, parsed."""
        with (self.folder / f"{name}.eml").open("rb") as file:
            return BytesParser(policy=policy.default).parse(file, headersonly=headers_only)
