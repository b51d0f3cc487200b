from tests.support.crowds import idle_crowd
from tests.support.processes import Processes
from tests.support.stores import Redis
from tests.support.table import EXAMPLE


def test_orders_are_taken_while_redis_is_away_and_answered_when_it_is_back(
    tmp_path, postgres, sink
):
    with (
        Redis().running() as redis,
        Processes(tmp_path, postgres.new_database(), redis.url, sink.url) as site,
    ):
        early = site.run("worker", timeout=60)
        assert early.returncode == 2
        assert "pbem migrate" in early.stderr
        assert site.run("campaign", "create", EXAMPLE, "--start").returncode == 0
        redis.stop()
        started = [site.start(name) for name in ("web", "worker", "beat", "intake")]
        site.wait_until_ready()
        redis.start()
        call = sink.wait("ana", "your orders")

        with idle_crowd(site.url, 1100):
            assert "Sign in" in site.browser().get("/")

        redis.flush()
        assert "[Recorded]" in sink.answer_to(site.send(call.reply("THRUST\nWe set out.")))

        redis.stop()
        order = site.send(call.reply("THRUST\nWe turn back."))
        redis.start()
        assert "We turn back." in sink.answer_to(order)
    assert [process.returncode for process in started] == [0, 0, 0, 0]
    assert "Traceback" not in site.log.read_text()
    assert not (tmp_path / "data").exists()
