"""The client, against a wiki that each test serves on the loopback interface."""

import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from math import log2
from urllib.parse import parse_qsl, urlsplit

import polars as pl
import pytest

from ontokb.core.errors import OntokbError
from ontokb.core.sources import Source
from ontokb.core.triples import TripleSet
from ontokb.kb import KnowledgeBase
from ontokb.kb.scoring import Wiki
from ontokb.score import mediawiki
from ontokb.score.hits import phrases_of
from tests.support.shards import edges_of

HITS = {'"gato é um animal"': 10, '"gato é um"': 40, '"é um animal"': 100, '"animal como gato"': 6}
PHRASES = phrases_of({"R": ["{subject} como {object}", "{object} é um {subject}"]}, frozenset())
BUSY = (200, {"error": {"code": "maxlag"}})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.asked.append(query | {"agent": self.headers["User-Agent"]})
        answer = {
            "general": {"lang": "pt"},
            "statistics": {"articles": 10_000},
            "searchinfo": {"totalhits": HITS.get(query.get("srsearch"), 0)},
        }
        status, body = self.server.faults.pop(0) if self.server.faults else (200, {"query": answer})
        self.send_response(status)
        self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def wiki(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(mediawiki, "cache_folder", lambda: tmp_path)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.faults, server.waits = [], [], []
        server.api = f"http://127.0.0.1:{server.server_port}/w/api.php"
        monkeypatch.setattr(mediawiki, "sleep", server.waits.append)
        monkeypatch.setattr(mediawiki, "monotonic", lambda: 100)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def metrics(wiki, obj="gato"):
    triples = pl.DataFrame({"subject": ["animal"], "relation": "R", "object": obj})
    with closing(mediawiki.MediaWiki(wiki.api, rate=0.5)) as client:
        return client.metrics(triples, PHRASES, lambda done: None).row(0, named=True)


def test_the_best_phrase_is_counted_politely_and_once(wiki):
    found = metrics(wiki)
    assert (found["web_jaccard"], found["web_pmi"]) == pytest.approx((10 / 130, log2(25)))
    assert wiki.waits == [0, 2, 2, 2, 2]
    assert all(q["maxlag"] == "5" and q["agent"].startswith("ontokb/") for q in wiki.asked)
    assert metrics(wiki) == found
    assert len(wiki.asked) == 5


def test_a_term_cannot_leave_its_phrase(wiki):
    assert metrics(wiki, 'x" OR y&a=b')["web_dice"] == 0
    assert wiki.asked[1]["srsearch"] == '"animal como x OR y&a=b"'


def test_a_busy_wiki_is_given_the_time_that_it_asks_for(wiki):
    wiki.faults += [BUSY, (429, {})]
    assert metrics(wiki)["web_overlap"] == 0.25
    assert wiki.waits[:3] == [0, 9, 9]


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([BUSY] * 5, "is busy"),
        ([(404, {})], "answered 404"),
        ([(200, {"error": {"code": "readapidenied"}})], "readapidenied"),
        ([(200, "a page")], "no statistics.articles"),
    ],
)
def test_a_failure_is_named_and_not_cached(wiki, faults, message):
    wiki.faults += faults
    with pytest.raises(OntokbError, match=message):
        metrics(wiki)
    assert metrics(wiki)["web_overlap"] == 0.25


def test_an_address_with_a_password_is_refused_without_repeating_it(wiki):
    with pytest.raises(OntokbError, match="no password") as refusal:
        mediawiki.MediaWiki(wiki.api.replace("//", "//ana:secret@"))
    assert "secret" not in str(refusal.value) and not wiki.asked


def test_an_ingested_source_gets_the_hits_of_the_wikis_language(wiki, tmp_path):
    edges = pl.concat(edges_of(("animal", "gato"), lang=lang) for lang in ("it", "pt"))
    with KnowledgeBase(tmp_path / "kb") as kb:
        with kb._writing():
            kb.store.replace(Source("s", "mul", "imported"), TripleSet(edges), kb.progress)
        kb.score("s", wiki=Wiki(wiki.api))
        scored = kb.store.triples("s").edges.sort("subject_lang")
    assert scored.select("web_overlap", "confidence").rows() == [(None, 0.9), (0.25, 0.9)]
