import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.neo4j"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _no_user_settings():
    """A developer's own knowledge base and server are never a test's."""
    for name in ("ONTOKB_KB", "NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD"):
        os.environ.pop(name, None)


@pytest.fixture
def ontokb(tmp_path):
    """Run the real command in `tmp_path`, and check its exit status."""

    def run(*arguments, status=0, env=None, stdin=None):
        done = subprocess.run(
            [sys.executable, "-m", "ontokb", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
