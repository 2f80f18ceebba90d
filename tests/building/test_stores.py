import polars as pl

from ontokb import KnowledgeBase
from ontokb.text.corpus import Corpus


def test_one_folder_serves_both_stores(neo4j_server, tmp_path, documents, annotated):
    where = {"neo4j": neo4j_server.uri, "auth": neo4j_server.auth}
    with KnowledgeBase(tmp_path) as embedded, KnowledgeBase(tmp_path, **where) as served:
        one, other = (kb.build(documents, "pt") for kb in (embedded, served))
        assert (other.source, other.reused) == (one.source, len(documents))
        assert pl.concat(served.edges()).rows() == pl.concat(embedded.edges()).rows()
        embedded.drop("documents")
        assert len(list(Corpus.open(tmp_path, other.source.corpus).shards())) == 1
        served.drop("documents")
        assert not any(tmp_path.glob("corpora/*/*.parquet"))
