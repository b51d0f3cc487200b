import subprocess
import sys

from pbem.services.channels.api.tokens import make_token
from tests.support.api import id_of
from tests.support.server import Server
from tests.support.table import EXAMPLE, ORDERS


def test_the_bot_plays_against_a_real_server(make_table, tmp_path):
    table = make_table().create().reach_turn_two()
    tokens = {
        n: make_token(table.site, id_of(table, n), "last-ferry", n) for n in ("bruno", "blas")
    }

    with Server(tmp_path).running() as server:

        def bot(token):
            # -S leaves it the standard library alone.
            command = [sys.executable, "-S", EXAMPLE.with_name("bot.py"), server.url]
            return subprocess.run(
                command, env={"PBEM_TOKEN": token}, capture_output=True, text=True, timeout=60
            )

        assert bot(tokens["bruno"]).stdout == "parry: recorded\nready: recorded\n"
        assert bot(tokens["blas"]).stdout == "thrust: recorded\nready: recorded\n"
        assert bot(tokens["bruno"]).stdout == "Nothing to do.\n"
        stranger = bot("wrong")
        assert stranger.returncode == 1 and stranger.stderr.startswith("401")
    assert "Only Clerk Dimsey saw it coming" in table.browser("bruno").get(ORDERS)
