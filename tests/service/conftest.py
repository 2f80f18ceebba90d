import pytest

from ontokb import KnowledgeBase
from tests.support.lexicon import fill
from tests.support.serving import serving


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    """For tests that change nothing."""
    with KnowledgeBase(tmp_path_factory.mktemp("served")) as kb, serving(fill(kb)) as client:
        yield client
