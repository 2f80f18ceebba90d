"""The matcher against Python's backtracking `re`, on random patterns over three words."""

import re

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokb.extract import automaton
from ontokb.extract import patterns as p
from ontokb.extract.alphabet import Alphabet, flag_bits
from ontokb.extract.automaton import Automaton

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


def compiled(pattern):
    alphabet = Alphabet([pattern])
    symbols = dict(zip("abc", alphabet.encode(WORDS).tolist(), strict=True))
    return Automaton(pattern, alphabet), lambda text: [symbols[c] for c in reversed(text)]


def captured(pattern):
    return p.Role((p.Bracket((pattern,), ""),), "x")


@settings(max_examples=400)
@given(patterns, patterns, st.lists(st.text("abc", max_size=12), min_size=1, max_size=6))
def test_matches_and_captures_equal_those_of_re(left, right, texts):
    matcher, encode = compiled(p.Sequence((captured(left), right, word("abc"))))
    regex = re.compile(f"({as_regex(left)}){as_regex(right)}[abc]")
    for text in texts:
        got = [
            ((m.first, m.last), [(c.first, c.last) for c in m.captures])
            for m in matcher.matches(encode(text))
        ]
        assert got == [(m.span(), [m.span(1)] * bool(m[1])) for m in regex.finditer(text)]
    found = matcher.search([encode(text) for text in texts], list(range(len(texts))))
    assert found == [i for i, text in enumerate(texts) if regex.search(text)]


def test_a_repeated_role_gives_a_term_each_time():
    matcher, encode = compiled(p.Repeat((p.Sequence((captured(word("a")), word("b"))),), 1, None))
    (match,) = matcher.matches(encode("cababab"))
    assert [capture.first for capture in match.captures] == [1, 3, 5]


def test_a_pattern_that_would_make_backtracking_explode():
    runs = p.Repeat((p.Repeat((word("a"),), 1, None),), 1, None)
    matcher, encode = compiled(p.Sequence((runs, word("b"))))
    assert matcher.search([encode("a" * 50_000), encode("a" * 50_000 + "b")], [0, 1]) == [1]


def test_forgetting_states_changes_no_result(monkeypatch):
    monkeypatch.setattr(automaton, "_MOST_STATES", 1)
    matcher, encode = compiled(p.Sequence((word("a"), word("b"), word("c"))))
    sentences = [encode("cabc"), encode("acb")]
    assert [matcher.search(sentences, [0, 1]) for _ in range(3)] == [[0]] * 3
