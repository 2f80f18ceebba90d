import pytest

from ontokb import KnowledgeBase
from tests.support.lexicon import fill


@pytest.fixture(scope="session")
def lexicon(tmp_path_factory):
    """For tests that change nothing."""
    with KnowledgeBase(tmp_path_factory.mktemp("lexicon")) as kb:
        yield fill(kb)
