"""A knowledge base that format 1 stored. Every later release must open it, whole."""

import shutil
from pathlib import Path

from ontokb import KnowledgeBase


def test_its_graph_opens(tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "kb")
    with KnowledgeBase(tmp_path / "kb") as kb:
        [entry] = kb.show("cão")
        assert entry.senses[0].gloss == "gloss of 2"
        assert entry.groups[0].edges[1].properties["reasons"] == ["+ found by a reliable rule"]
        assert kb.compare("text", "net").total[:5] == (1, 0, 0, 1, 0)


def test_its_corpus_and_judgements_serve(tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "kb")
    with KnowledgeBase(tmp_path / "kb") as kb:
        assert kb.score("built")["cocitation"] == 3
        assert kb.review_report("built").reviewers == ["me"]
        kb.export(tmp_path / "out.txt", sources="built", min_confidence=0)
    kept = (tmp_path / "out.txt").read_text(encoding="utf-8")
    assert "lontra" in kept and "truta" not in kept
