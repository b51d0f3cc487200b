import pytest

# Locks, leases and erasure are where the two databases differ.
ALWAYS_ON_BOTH = (
    "test_delivery.py",
    "test_idempotency.py",
    "test_inbox.py",
    "test_personal_data.py",
)
FIRST_ON_BOTH = 2


def pytest_generate_tests(metafunc):
    """Runs every test on SQLite, and enough of them on PostgreSQL to keep the suite quick."""
    chosen = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    if "database_url" in metafunc.fixturenames and "database_url" not in chosen:
        tests = [name for name in vars(metafunc.module) if name.startswith("test_")]
        is_on_both = (
            metafunc.config.getoption("all_on_postgresql")
            or metafunc.definition.path.name in ALWAYS_ON_BOTH
            or metafunc.function.__name__ in tests[:FIRST_ON_BOTH]
        )
        databases = ["sqlite", "postgresql"] if is_on_both else ["sqlite"]
        metafunc.parametrize("database_url", databases, indirect=True)


@pytest.fixture
def database_url(request):
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_database(migrated=True)
    return None
