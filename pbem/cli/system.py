"""What differs between Linux, macOS and Windows: the language, the terminal, trust and types."""

import io
import locale
import mimetypes
import os
import plistlib
import ssl
import sys
from pathlib import Path

from pbem import i18n

_MACOS_PREFERENCES = "Library/Preferences/.GlobalPreferences.plist"
_FILE_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def system_language() -> str:
    """Returns the terminal's language, or else the desktop's, or English if pbem lacks it."""
    named = filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")))
    code = (next(named, "") or _desktop_locale())[:2].lower()
    return code if code in i18n.LANGUAGES else "en"


def _desktop_locale() -> str:
    """Windows sets no LANG, and neither does macOS when it has no locale for the region."""
    if sys.platform == "win32":
        import ctypes

        # The low ten bits are the language, and 0x400 is its first country.
        first_country = ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF | 0x400
        return locale.windows_locale.get(first_country, "")
    elif sys.platform == "darwin":  # noqa: RET505 (mypy skips only a branch that is another system's)
        try:
            preferences = plistlib.loads((Path.home() / _MACOS_PREFERENCES).read_bytes())
            return str(preferences["AppleLanguages"][0])
        except (OSError, ValueError, LookupError):
            return ""
    else:
        return ""


def print_any_character() -> None:
    """Keeps a name or a dash from ending a command whose output is not in UTF-8.

    On Windows that is any output that goes to a file or a pipe.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.encoding.lower() != "utf-8":
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def fix_file_types() -> None:
    """Overrules Windows' registry, which can call a script plain text that no browser runs."""
    if sys.platform == "win32":
        for ending, kind in _FILE_TYPES.items():
            mimetypes.add_type(kind, ending)


def find_certificates() -> None:
    """Has mail and forums trust Mozilla's authorities if Python's OpenSSL was given none.

    That is so with python.org's Python on macOS. On Windows they add to the system's own.
    """
    paths = ssl.get_default_verify_paths()
    has_folder = paths.capath and any(Path(paths.capath).glob("*.0"))
    if not (paths.cafile or has_folder or paths.openssl_cafile_env in os.environ):
        import certifi

        os.environ[paths.openssl_cafile_env] = certifi.where()
