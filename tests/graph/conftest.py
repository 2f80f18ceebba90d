import pytest
from typer.testing import CliRunner

from ontokb.cli.app import app


@pytest.fixture
def command(kb, kb_env):
    """Run a command on `kb`, in this process, and return its standard output."""

    def run(*words):
        words = ["--kb", kb.folder, *words]
        result = CliRunner().invoke(app, list(map(str, words)), env=kb_env, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
