"""Tokens as symbols: two tokens are one symbol when no test of the grammar tells them apart."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.extract import patterns as p

Mask = NDArray[np.bool_]
_Signature = tuple[str | None, str | None, str, str, int, *tuple[bool, ...]]


def flag_bits(*names: str) -> int:
    return sum(1 << p.FLAGS.index(name) for name in names)


class Alphabet:
    """Gives out symbols as new kinds of token turn up."""

    def __init__(self, patterns: Iterable[p.Pattern]) -> None:
        tests = [part for part in p.parts(*patterns) if not isinstance(part, p.Compound)]
        self._column = {test: column for column, test in enumerate(tests)}
        self.passed: list[int] = []
        """For each symbol, the tests that it passes, as bits."""
        self.table = np.zeros((0, -(-len(tests) // 64) * 8), np.uint8)
        """The same bits as rows of bytes."""
        self._symbols: dict[int, int] = {}
        self._by_signature: dict[_Signature, int] = {}
        self._atoms = {atom: row for row, atom in enumerate(_atoms(tests))}
        self._holding: dict[str, dict[str | None, list[int]]] = defaultdict(dict)
        for atom, row in self._atoms.items():
            for value in atom.values:
                self._holding[atom.field].setdefault(value, []).append(row)

    def mask(self, tests: Iterable[p.Test]) -> int:
        return sum(1 << self._column[test] for test in tests)

    def column(self, test: p.Test, rows: NDArray[np.uint8]) -> Mask:
        """Which of some rows in the form of `table` have the test's bit."""
        byte, bit = divmod(self._column[test], 8)
        return (rows[:, byte] & 1 << bit).astype(bool)

    def uses(self, flag: str) -> bool:
        return flag in self._holding["flag"]

    def encode(self, words: pl.DataFrame) -> NDArray[np.int32]:
        """The symbol of each row of a shard's words, which here have a column of `flags`."""
        form = pl.col("form").str.to_lowercase()
        # A contraction's lemma is two words, and the preposition is the one that matters.
        lemma = pl.col("lemma").str.to_lowercase().str.replace(" .*", "")
        lemmas = list(self._holding["lemma"])
        signatures = words.select(
            pl.when(form.is_in([*self._holding["form"], *lemmas])).then(form),
            pl.when(lemma.is_in(lemmas)).then(lemma),
            "pos",
            "morph",
            "flags",
            *(pl.col("form").str.contains(r).alias(f"/{r}") for r in self._holding["regex"] if r),
        )
        groups = signatures.with_row_index().group_by(signatures.columns).agg("index")
        distinct: list[_Signature] = groups.drop("index").rows()
        self._learn([each for each in distinct if each not in self._by_signature])
        symbols = np.empty(len(words), np.int32)
        symbols[groups["index"].explode().to_numpy()] = np.repeat(
            [self._by_signature[each] for each in distinct], groups["index"].list.len().to_numpy()
        )
        return symbols

    def _learn(self, signatures: list[_Signature]) -> None:
        truth = np.zeros((len(self._atoms), len(signatures)), bool)
        holding = self._holding
        for at, (form, lemma, pos, morph, flags, *matched) in enumerate(signatures):
            facts = [("form", form), ("lemma", lemma), ("lemma", form), ("pos", pos)]
            facts += [("feature", feature) for feature in (morph or "").split("|")]
            facts += [("flag", name) for bit, name in enumerate(p.FLAGS) if flags >> bit & 1]
            facts += [("regex", r) for r, hit in zip(holding["regex"], matched, strict=True) if hit]
            rows = [row for field, value in facts for row in holding[field].get(value, ())]
            truth[rows, at] = True
        real = np.array([signature[4] & flag_bits("TOKEN") for signature in signatures], bool)
        known: dict[p.Test, Mask] = {
            atom: truth[row] if atom.field == "flag" else truth[row] & real
            for atom, row in self._atoms.items()
        }

        def passes(test: p.Test) -> Mask:
            if test not in known and isinstance(test, p.Logic):
                each = [passes(part) for part in test.tests]
                joined = np.all(each, axis=0) if test.how == "all" else np.any(each, axis=0)
                known[test] = real & ~joined if test.how == "none" else joined
            return known[test]

        bits = np.zeros((len(signatures), self.table.shape[1] * 8), bool)
        for test, column in self._column.items():
            bits[:, column] = passes(test)
        packed = np.packbits(bits, axis=1, bitorder="little")
        new = []
        for signature, row in zip(signatures, packed, strict=True):
            passed = int.from_bytes(row.tobytes(), "little")
            if passed not in self._symbols:
                self._symbols[passed] = len(self.passed)
                self.passed.append(passed)
                new.append(row)
            self._by_signature[signature] = self._symbols[passed]
        self.table = np.vstack([self.table, *new])


def _atoms(tests: Iterable[p.Test]) -> list[p.Atom]:
    seen, pending = set(), list(tests)
    while pending:
        if (test := pending.pop()) not in seen:
            seen.add(test)
            pending += test.tests if isinstance(test, p.Logic) else ()
    return [test for test in seen if isinstance(test, p.Atom)]
