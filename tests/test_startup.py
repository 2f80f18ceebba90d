"""A command loads only the libraries that it needs."""

import pytest

from ontokb import KnowledgeBase
from tests.support.graphs import put

LARGE = {"ladybug", "neo4j", "numba", "numpy", "polars", "pyarrow", "pyoxigraph", "rich", "spacy"}


@pytest.mark.parametrize(
    ("words", "needed"),
    [
        (["--help"], set()),
        (["sources"], set()),
        (["show", "cão"], {"ladybug"}),
        (["cypher", "RETURN 1"], {"ladybug"}),
    ],
)
def test_a_quick_command_loads_no_other_large_library(ontokb, tmp_path, words, needed):
    with KnowledgeBase(tmp_path) as kb:
        put(kb, "zoo", ["animal HYPERNYM_OF cão"])
    log = ontokb("--kb", tmp_path, *words, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert loaded & LARGE == needed
