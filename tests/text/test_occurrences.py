import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontokb.text.occurrences import Finder
from tests.support.shards import shard_of

PLURAL = "Number=Plur"


@pytest.mark.parametrize(
    ("lang", "term", "sentence", "spans"),
    [
        (
            "pt",
            "doença infecciosa",
            f"As Doenças/doença infecciosas/infeccioso/ADJ/{PLURAL}",
            [(1, 2)],
        ),
        ("pt", "moinho de vento", "moinhos/moinho de vento e moinho de água", [(0, 2)]),
        ("pt", "galinha-d'água", "a galinha-d'água", [(1, 1)]),
        ("pt", "galinha-d'água", "galinhas/galinha - d' água -", [(0, 3)]),
        ("pt", "galinha-d'água", f"galinhas-d'água/galinhas-d'água/NOUN/{PLURAL}", [(0, 0)]),
        ("pt", "galinha", "a galinha-d'água", []),
        ("it", "pianta acquatica", f"piante/pianta acquatiche/acquatico/ADJ/{PLURAL}", [(0, 1)]),
        ("en", "red-tailed hawk", "Red - tailed/tail hawks/hawk", [(0, 3)]),
        ("en", "C++", "C and C++", [(2, 2)]),
        ("pt", "Porto", "o porto do PORTO e do Porto", [(3, 3), (6, 6)]),
        ("pt", "-", "a - b", []),
    ],
)
def test_a_term_is_found_as_a_unit(lang, term, sentence, spans):
    found = Finder([term]).find(shard_of([[sentence]], lang))
    assert list(zip(found.first, found.last, strict=True)) == spans


def test_nothing_to_find_or_nowhere_to_look():
    assert not len(Finder([]).find(shard_of([["a b"]])).term)
    assert not len(Finder(["a b"]).find(shard_of([[]])).term)


def phrases(tokens, longest):
    return st.lists(st.sampled_from(tokens), min_size=1, max_size=longest).map(" ".join)


@given(
    st.lists(phrases(["a", "b", "c", "as"], 3), max_size=8),
    st.lists(phrases(["a", "b", "c", "as/a", "B/c", "x"], 8), max_size=6),
)
def test_finder_agrees_with_trying_every_place(terms, sentences):
    expected, start = [], 0
    for s, sentence in enumerate(sentences):
        tokens = [token.lower().split("/") for token in sentence.split()]
        for t, words in enumerate(map(str.split, terms)):
            for i in range(len(tokens) - len(words) + 1):
                if all(word in token for word, token in zip(words, tokens[i:], strict=False)):
                    expected.append((t, s, start + i, start + i + len(words) - 1))
        start += len(tokens)
    found = pickle.loads(pickle.dumps(Finder(terms))).find(shard_of([sentences]))
    assert sorted(zip(*found, strict=True)) == sorted(expected)
    assert list(found.first) == sorted(found.first)
