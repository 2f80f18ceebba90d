"""A pytest plugin: an empty knowledge base on each store, and one Neo4j server for the session."""

import os

import pytest

from ontokb import KnowledgeBase
from tests.support.neo4j_server import NoServerError, running


def without_server(error):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def _neo4j_session():
    try:
        with running() as server:
            yield server
    except NoServerError as error:
        without_server(error)


@pytest.fixture
def neo4j_server(_neo4j_session):
    """The session's server, emptied: `.uri`, `.auth`, `.env` and `.run(query)`."""
    _neo4j_session.empty()
    return _neo4j_session


@pytest.fixture(params=["embedded", "neo4j"])
def server(request):
    """Runs a test twice: with `None`, and with the emptied server."""
    return request.getfixturevalue("neo4j_server") if request.param == "neo4j" else None


@pytest.fixture
def kb(server, tmp_path):
    """An empty knowledge base, in the folder that the `ontokb` fixture's commands use."""
    where = {"neo4j": server.uri, "auth": server.auth} if server else {}
    with KnowledgeBase(tmp_path / ".ontokb", **where) as knowledge_base:
        yield knowledge_base


@pytest.fixture
def kb_env(server):
    """The environment in which a command uses the store of `kb`."""
    return server.env if server else {}
