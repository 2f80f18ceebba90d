"""The few words of each language that scoring knows, from `wordlists.toml`."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polars as pl


class WordLists(NamedTuple):
    """The file says what each is. A language that it lacks has none, and loses only their cues."""

    head_last: bool = False
    articles: Sequence[str] = ()
    determiners: Sequence[str] = ()
    genitives: Sequence[str] = ()
    prepositions: Sequence[str] = ()
    conjunctions: Sequence[str] = ()
    relatives: Sequence[str] = ()
    copulas: Sequence[str] = ()
    generic: Sequence[str] = ()
    vague: Sequence[str] = ()
    abstract_endings: Sequence[str] = ()
    participle_endings: Sequence[str] = ()

    @property
    def linking(self) -> tuple[str, ...]:
        return (*self.genitives, *self.prepositions)


@cache
def word_lists(lang: str) -> WordLists:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    lists = tomllib.loads(text).get(lang, {})
    head_last = lists.pop("head", "first") == "last"
    return WordLists(head_last, **{name: words.split() for name, words in lists.items()})


def any_of(words: Sequence[str]) -> str:
    """A regular expression for any of some plain words. With none, nothing matches."""
    return f"(?:{'|'.join(words) or '[a&&b]'})"


def content_words(terms: pl.Expr, lang: str) -> pl.Expr:
    """Each term's words, but for its articles, prepositions and conjunctions."""
    lists = word_lists(lang)
    function_words = [*lists.articles, *lists.linking, *lists.conjunctions]
    is_function_word = pl.element().is_in(pl.Series(function_words, dtype=pl.String).implode())
    return terms.str.split(" ").list.filter(~is_function_word)
