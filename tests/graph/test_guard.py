import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontokb import KnowledgeBase, OntokbError
from ontokb.core.terms import normalise
from ontokb.core.triples import TripleSet
from ontokb.graph.guard import read_only
from ontokb.graph.searching import folded
from ontokb.graph.tables import terms_of
from tests.support.graphs import edges_of, put


@pytest.mark.parametrize(
    "query",
    [
        "",
        "// nothing",
        "MATCH (t) DETACH DELETE t",
        "match (t) set t.lemma = 'x'",
        "CREATE (:Term)",
        "COPY (MATCH (t) RETURN t) TO 'out.csv'",
        "RETURN 1; COPY (RETURN 1) TO 'out.csv'",
        "LOAD FROM 'own.csv' RETURN *",
        "WITH 1 AS x load/* */from 'own.csv' RETURN *",
        "WITH 1 AS x LOAD WITH HEADERS (a STRING) FROM 'own.csv' RETURN *",
        "WITH '//' AS x LOAD CSV FROM 'file:///own.csv' AS row RETURN row",
        r"WITH 1 AS x LO\u0041D CSV FROM 'file:///own.csv' AS row RETURN row",
        "WITH 1 AS x CALL read_csv_serial('own.csv') RETURN *",
        "CALL threads=1",
        "INSTALL json",
        "LOAD EXTENSION json",
        "ATTACH 'other' AS other (dbtype lbug)",
        "EXPORT DATABASE 'out'",
        "SHOW USERS",
    ],
)
def test_what_is_more_than_reading_is_refused(query):
    with pytest.raises(OntokbError, match=r"read-only|one statement|empty|escapes"):
        read_only(query, ())


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (s:Source)-[r:SET]->() WITH r.load AS loaded, r.set AS recall RETURN {delete: 1}",
        "MATCH (t {lemma: 'CALL me; \\' LOAD CSV // $x'}) RETURN t",
        "CALL { MATCH (t) RETURN t } RETURN t",
    ],
)
def test_keywords_as_text_or_names_pass(query):
    assert read_only(query + ";\n", ()) == query


def test_the_embedded_store_writes_no_file_for_a_query(tmp_path):
    with KnowledgeBase(tmp_path / "kb") as kb:
        put(kb, "s", ["a PART_OF b"])
        with pytest.raises(OntokbError, match="COPY is not allowed"):
            kb.cypher(f"COPY (RETURN 1) TO '{(tmp_path / 'out.csv').as_posix()}'")
    assert not (tmp_path / "out.csv").exists()


@given(st.text(st.characters(max_codepoint=0x52F), min_size=1).map(normalise).filter(bool))
def test_stored_keys_are_folded_as_searches_are(lemma):
    edges = edges_of([{"subject": lemma, "relation": "X", "object": lemma}])
    assert terms_of([TripleSet(edges)])["ontokb_key"].to_list() == [folded(lemma)]
