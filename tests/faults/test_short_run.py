from tests.faults.harness import Plan, run


def test_a_short_run_loses_and_repeats_nothing(tmp_path):
    plan = Plan(orders=80, faults=25, tables=3, workers=2, rewrites=4, minutes=5)
    outcome = run(tmp_path, plan)
    assert outcome.violations == []
    assert {game for game, _where in outcome.played} == {"thrust-and-parry", "stres", "matrix"}
    assert outcome.played["matrix", "in a forum"]["forum"]
    assert set(outcome.faults) >= {
        *("worker killed", "intake killed", "PostgreSQL crashed", "Redis stopped"),
        *("SMTP hangs up after taking a mail", "forum is down", "forum takes a post and hangs up"),
    }


def test_the_harness_fails_when_mails_count_twice_and_posts_repeat(tmp_path, monkeypatch):
    monkeypatch.setattr("tests.faults.people.REPEATED", 1)
    plan = Plan(orders=0, faults=0, tables=1, workers=1, without_guard=("copies", "look-first"))
    summary = "\n".join(run(tmp_path, plan).lines())
    assert "c0: 2 receipts" in summary
    assert "c0: posted 2 times" in summary
    assert "COPY public.journal" in (tmp_path / "database.sql").read_text()
