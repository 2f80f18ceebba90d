"""Tokens as symbols: two tokens are one symbol when no test of the grammar tells them apart."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, reduce
from itertools import chain, compress
from operator import and_, or_

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.extract import patterns as p
from ontokb.text.lexicon import Lexicon

type Mask = NDArray[np.bool_]
type _Signature = tuple[int, str | None, str, str, int]
"""A kind of form, a lemma if some test names it, a part of speech, features, and flags."""
_MOST_FORMS = 500_000
_ENDS = {p.flag(name) for name in ("^", "$", "LEAD", "SECOND")}


def flag_bits(*names: str) -> int:
    return sum(1 << p.FLAGS.index(name) for name in names)


class Alphabet:
    """Gives out symbols as new kinds of token turn up."""

    def __init__(self, patterns: Iterable[p.Pattern], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        tests = [part for part in p.parts(*patterns) if not isinstance(part, p.Compound)]
        self.columns = {test: column for column, test in enumerate(tests)}
        self._passed: list[int] = []
        """For each symbol, the tests that it passes, as bits."""
        self.table = np.zeros((0, -(-len(tests) // 64) * 8), np.uint8)
        """The same bits as rows of bytes."""
        self._symbols: dict[int, int] = {}
        self._by_signature: dict[_Signature, int] = {}
        self._form_kinds: dict[str, int] = {}
        self._kinds: dict[tuple[str | None, bytes], int] = {}
        self._atoms_of_kind: list[list[int]] = []
        self._atoms = {atom: row for row, atom in enumerate(_atoms(tests))}
        self._holding: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for atom, row in self._atoms.items():
            for value in atom.values:
                self._holding[atom.field].setdefault(value, []).append(row)

    def passes(self, symbol: int, test: p.Test) -> bool:
        return bool(self._passed[symbol] >> self.columns[test] & 1)

    def bits(self, test: p.Test, rows: NDArray[np.uint8]) -> Mask:
        """Which of some rows in the form of `table` have the test's bit."""
        byte, bit = divmod(self.columns[test], 8)
        return (rows[:, byte] & 1 << bit).astype(bool)

    def encode(self, words: pl.DataFrame) -> NDArray[np.int32]:
        """The symbol of each row of a shard's words, which here have a column of `flags`."""
        forms = words["form"].to_list()
        if len(self._form_kinds) > _MOST_FORMS:
            self._form_kinds.clear()
        self._learn_forms(list(set(forms).difference(self._form_kinds)))
        kinds = pl.Series("kind", list(map(self._form_kinds.__getitem__, forms)), pl.Int32)
        # A contraction's lemma is two words, and the preposition is the one that matters.
        lemma = pl.col("lemma").str.to_lowercase().str.splitn(" ", 2).struct[0].alias("lemma")
        listed = pl.when(lemma.is_in(list(self._holding["lemma"]))).then(lemma)
        signatures = words.select(kinds, listed, "pos", "morph", "flags")
        groups = signatures.with_row_index().group_by(signatures.columns).agg("index")
        distinct: list[_Signature] = groups.drop("index").rows()
        self._learn([each for each in distinct if each not in self._by_signature])
        symbols = np.empty(len(words), np.int32)
        symbols[groups["index"].explode().to_numpy()] = np.repeat(
            [self._by_signature[each] for each in distinct], groups["index"].list.len().to_numpy()
        )
        return symbols

    def _learn_forms(self, forms: list[str]) -> None:
        """Sort new forms into kinds, by all that their spelling alone decides."""
        written, holding = pl.Series(forms, dtype=pl.String), self._holding
        lowered = [form.lower() for form in forms]
        facts = {("regex", r): written.str.contains(r).to_numpy() for r in holding["regex"]}
        facts["flag", "UNKNOWN"] = unknown = np.zeros(len(forms), bool)
        if holding["top"] or "UNKNOWN" in holding["flag"]:
            ranks = self._lexicon.ranks(lowered)
            facts |= {("top", n): (ranks >= 0) & (ranks < int(n)) for n in holding["top"]}
            unknown |= ranks < 0
            unknown[unknown] = self._lexicon.ranks(compress(forms, unknown)) < 0
        truth = np.column_stack(list(facts.values()))
        listed = holding["form"].keys() | holding["lemma"].keys()
        rows = truth.view(f"V{len(facts)}").ravel().tolist()
        for form, lower, row in zip(forms, lowered, rows, strict=True):
            key = (lower if lower in listed else None, row)
            if key not in self._kinds:
                self._kinds[key] = len(self._kinds)
                true = [("form", lower), ("lemma", lower), *compress(facts, row)]
                self._atoms_of_kind.append(self._atoms_of(true))
            self._form_kinds[form] = self._kinds[key]

    def _atoms_of(self, facts: Iterable[tuple[str, str]]) -> list[int]:
        return [*self._holding[field].get(value, ()) for field, value in facts]

    def _atoms_of_tags(self, lemma: str | None, pos: str, morph: str, flags: int) -> list[int]:
        facts = [("lemma", lemma or ""), ("pos", pos)]
        facts += [("feature", feature) for feature in morph.split("|")]
        facts += [("flag", name) for bit, name in enumerate(p.FLAGS) if flags >> bit & 1]
        return self._atoms_of(facts)

    def _learn(self, signatures: list[_Signature]) -> None:
        of_tags = cache(self._atoms_of_tags)
        true = [self._atoms_of_kind[kind] + of_tags(*tags) for kind, *tags in signatures]
        truth = np.zeros((len(self._atoms), len(signatures)), bool)
        places = np.repeat(np.arange(len(true)), np.fromiter(map(len, true), int))
        truth[np.fromiter(chain.from_iterable(true), int), places] = True
        real = np.array([signature[4] & flag_bits("TOKEN") for signature in signatures], bool)
        known: dict[p.Test, Mask] = {
            atom: truth[row] if atom in _ENDS else truth[row] & real
            for atom, row in self._atoms.items()
        }

        def passes(test: p.Test) -> Mask:
            if test not in known and isinstance(test, p.Logic):
                joined = reduce(and_ if test.how == "all" else or_, map(passes, test.tests))
                known[test] = real & ~joined if test.how == "none" else joined
            return known[test]

        bits = np.zeros((self.table.shape[1] * 8, len(signatures)), bool)
        bits[: len(self.columns)] = [passes(test) for test in self.columns]
        packed = np.packbits(bits, axis=0, bitorder="little").T
        new = []
        for signature, row in zip(signatures, packed, strict=True):
            passed = int.from_bytes(row.tobytes(), "little")
            if passed not in self._symbols:
                self._symbols[passed] = len(self._passed)
                self._passed.append(passed)
                new.append(row)
            self._by_signature[signature] = self._symbols[passed]
        self.table = np.ascontiguousarray(np.vstack([self.table, *new]))


def _atoms(tests: Iterable[p.Test]) -> list[p.Atom]:
    seen, pending = set(), list(tests)
    while pending:
        if (test := pending.pop()) not in seen:
            seen.add(test)
            pending += test.tests if isinstance(test, p.Logic) else ()
    return [test for test in seen if isinstance(test, p.Atom)]
