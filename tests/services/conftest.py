import pytest

# Locks, leases and erasure are where the two databases differ.
ALWAYS_ON_BOTH = (
    "test_delivery.py",
    "test_idempotency.py",
    "test_inbox.py",
    "test_mailings.py",
    "test_personal_data.py",
)
# A game has no queries of its own, so its whole campaign is sample enough.
GAMES = ("stres", "matrix")


def pytest_generate_tests(metafunc):
    """Runs every test on SQLite, and enough of them on PostgreSQL to keep the suite quick."""
    chosen = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    if "database_url" in metafunc.fixturenames and "database_url" not in chosen:
        tests = [name for name in vars(metafunc.module) if name.startswith("test_")]
        path = metafunc.definition.path
        is_sampled = path.parent.name not in GAMES or path.name.endswith("campaign.py")
        is_on_both = (
            metafunc.config.getoption("all_on_postgresql")
            or path.name in ALWAYS_ON_BOTH
            or (is_sampled and metafunc.function.__name__ == tests[0])
        )
        databases = ["sqlite", "postgresql"] if is_on_both else ["sqlite"]
        metafunc.parametrize("database_url", databases, indirect=True)


@pytest.fixture
def database_url(request):
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_database(migrated=True)
    return None
