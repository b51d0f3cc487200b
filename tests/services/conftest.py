import pytest

# These are about reading words, and most of their tests repeat the same few queries.
MOSTLY_WORDS = ("intake", "test_mailed_orders.py", "test_arbiter_by_mail.py", "test_senders.py")
ON_BOTH_DATABASES = 3


def pytest_generate_tests(metafunc):
    """Runs a test on both databases, or only the first few of a file that is mostly about words."""
    if "database_url" in metafunc.fixturenames:
        tests = [name for name in vars(metafunc.module) if name.startswith("test_")]
        is_wordy = set(MOSTLY_WORDS) & set(metafunc.definition.path.parts)
        is_late = metafunc.function.__name__ not in tests[:ON_BOTH_DATABASES]
        databases = ["sqlite"] if is_wordy and is_late else ["sqlite", "postgresql"]
        metafunc.parametrize("database_url", databases, indirect=True)


@pytest.fixture
def database_url(request):
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_database(migrated=True)
    return None
