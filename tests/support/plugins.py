"""Installing plug-ins for the length of a test, in this process."""

import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pbem import rulesets
from tests.support.table import HOME

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "tiny_ruleset"
# The example as it was released, which must never be edited.
RELEASED = ROOT / "tests" / "rulesets" / "released" / "0.1.0"


@contextmanager
def installed(entry_points, *folders):
    """`entry_points` maps names to `module:Class`, and `folders` hold the modules."""
    with TemporaryDirectory() as site:
        metadata = Path(site, "plugins-1.dist-info")
        metadata.mkdir()
        (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: plugins\nVersion: 1\n")
        lines = [f"{name} = {value}" for name, value in entry_points.items()]
        (metadata / "entry_points.txt").write_text("\n".join(["[pbem.rulesets]", *lines]))
        before = sys.path[:]
        sys.path[:0] = [site, *map(str, folders)]
        rulesets._entry_points.cache_clear()
        try:
            yield site
        finally:
            sys.path[:] = before
            rulesets._entry_points.cache_clear()


def examples():
    """Installs the example ruleset and the released one."""
    names = {"tall-tales": "tall_tales:TallTales", "boasting": "boasting:Boasting"}
    return installed(names, EXAMPLE, RELEASED)


def open_pages(table, name, *more):
    for path in ("", "/room", "/timeline", "/catch-up", "/cast", "/chronicle", *more):
        page = table.browser(name).get(HOME + path)
        assert page.status == 200, page
