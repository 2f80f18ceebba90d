"""The matcher against Python's backtracking `re`, on random patterns over three words."""

import re

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokb.extract import machine
from ontokb.extract import patterns as p
from ontokb.extract.alphabet import Alphabet, flag_bits
from ontokb.extract.matcher import Matcher, Sentences

WORDS = pl.DataFrame({"form": list("abc"), "lemma": list("abc")}).with_columns(
    pos=pl.lit("X"), morph=pl.lit(""), flags=flag_bits("TOKEN")
)


def word(letters):
    return p.Atom("form", frozenset(letters))


def compounds(inner):
    several = st.lists(inner, min_size=2, max_size=3).map(tuple)
    solid = inner.filter(lambda each: not p.is_optional(each)).map(lambda each: (each,))
    counts = st.sampled_from([(0, 1), (0, None), (1, None), (2, None), (1, 3)])
    return st.one_of(
        several.map(p.Sequence),
        several.map(p.Choice),
        st.builds(lambda item, n, lazy: p.Repeat(item, *n, lazy), solid, counts, st.booleans()),
        st.builds(lambda item, wanted: p.Ahead((item,), wanted), inner, st.booleans()),
    )


patterns = st.recursive(st.sampled_from(["a", "b", "c", "ab"]).map(word), compounds, max_leaves=10)


def as_regex(pattern):
    if isinstance(pattern, p.Atom):
        return f"[{''.join(pattern.values)}]"
    inner = ("|" if isinstance(pattern, p.Choice) else "").join(map(as_regex, pattern.items))
    if isinstance(pattern, p.Ahead):
        return f"(?{'=' if pattern.wanted else '!'}{inner})"
    if isinstance(pattern, p.Repeat):
        return f"(?:{inner}){{{pattern.least},{pattern.most or ''}}}{'?' * pattern.lazy}"
    return f"(?:{inner})"


def matches(pattern, texts):
    """Each text's matches, as spans with the spans of their terms."""
    alphabet = Alphabet([pattern], lexicon=None)
    symbols = alphabet.encode(WORDS)[["abc".index(letter) for letter in "".join(texts)]]
    openings = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    found = [[] for _ in texts]
    every = np.arange(len(texts), dtype=np.int32)
    matcher, text = Matcher(alphabet), Sentences(symbols, openings)
    together = matcher.matches(pattern, text, every)
    # One search must leave no trace in the next.
    assert [m for one in every[::-1] for m in matcher.matches(pattern, text, one[None])] == sorted(
        together, key=lambda match: -match.sentence
    )
    for match in together:
        # These texts have no ends, which the matcher takes off its places.
        shift = 2 * match.sentence + 1 - openings[match.sentence]
        terms = [(term.first + shift, term.last + shift) for term in match.captures]
        found[match.sentence].append(((match.first + shift, match.last + shift), terms))
    return found


def captured(pattern):
    return p.Role((p.Bracket((pattern,), ""),), "x")


@pytest.mark.parametrize("form", ["_compiled", "_function"])
@settings(max_examples=300)
@given(
    patterns, patterns, st.lists(st.text("abc", min_size=1, max_size=12), min_size=1, max_size=6)
)
def test_matches_and_captures_equal_those_of_re(form, left, right, texts):
    regex = re.compile(f"({as_regex(left)}){as_regex(right)}[abc]")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine.search, "for_input", lambda large: getattr(machine.search, form))
        found = matches(p.Sequence((captured(left), right, word("abc"))), texts)
    assert found == [
        [(m.span(), [m.span(1)] * bool(m[1])) for m in regex.finditer(t)] for t in texts
    ]


def test_a_repeated_role_gives_a_term_each_time():
    pairs = p.Repeat((p.Sequence((captured(word("a")), word("b"))),), 1, None)
    assert matches(pairs, ["c" + "ab" * 500]) == [
        [((1, 1001), [(i, i + 1) for i in range(1, 1001, 2)])]
    ]


def test_patterns_that_would_make_backtracking_explode():
    runs = p.Repeat((p.Repeat((word("a"),), 1, None),), 1, None)
    to_b = p.Sequence((runs, word("b")))
    looking = p.Repeat((p.Sequence((p.Ahead((to_b,), True), word("a"))),), 1, None)
    texts = ["a" * 300_000, "a" * 300_000 + "b"]
    assert matches(to_b, texts) == [[], [((0, 300_001), [])]]
    assert matches(looking, texts) == [[], [((0, 300_000), [])]]
