"""The process's limit of open files, of which each server takes a share for its connections."""

from importlib import import_module


def allow_open_files(wanted: int) -> int:
    """Raises the process's limit of open files if need be. Returns how many of those it has."""
    try:
        resource = import_module("resource")
    except ImportError:
        return wanted
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        # macOS begins with 256.
        soft = min(wanted, hard) if hard >= 0 else wanted
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return min(soft, wanted) if soft >= 0 else wanted
