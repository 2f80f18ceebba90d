import signal
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
import yaml

from ontokb import KnowledgeBase
from tests.support.lexicon import fill


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_serve_prints_its_addresses_and_stops_quietly(tmp_path):
    fill(KnowledgeBase(tmp_path))
    words = [sys.executable, "-m", "ontokb", "--kb", tmp_path, "serve", "--port", "0", "--review"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            addresses = dict(run.stdout.readline().split() for _ in range(4))
            assert addresses["Explorer"].startswith("http://127.0.0.1:")
            assert "#token=" in addresses["Review"]
            assert "wiki" in httpx2.get(addresses["Explorer"], trust_env=False, timeout=60).text
        finally:
            run.send_signal(signal.SIGINT)
        assert run.communicate(timeout=60)[1] == ""
    assert run.returncode == 0


def test_compose_publishes_the_service_on_loopback_alone():
    compose = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())
    assert compose["services"]["ontokb"]["ports"] == ["127.0.0.1:8000:8000"]
