"""From a grammar's syntax trees to patterns, with each name replaced by its definition."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from lark import Token, Tree

from ontokb.core.errors import OntokbError
from ontokb.core.terms import normalise
from ontokb.extract import patterns as p

LARGEST_PATTERN = 100_000
"""In tests and operators, with every definition written out."""

_TIMES = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_LOOKS = {"before": True, "not_before": False}


class Scope(NamedTuple):
    """Where an expression is written, and the arguments of the definition around it."""

    file: Path
    arguments: dict[str, p.Pattern]

    def error(self, cause: str, at: Tree[Token] | Token) -> OntokbError:
        token = at if isinstance(at, Token) else next(at.scan_values(lambda _: True))
        return OntokbError(cause, self.file, token.line, token.column)


class _Body(NamedTuple):
    file: Path
    parameters: list[str]
    expression: Tree[Token]


def unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1])


def suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), 1)
    return f"; did you mean {close[0]}?" if close else ""


class Definitions:
    """The named patterns of all of a language's files, which may use each other in any order."""

    def __init__(self, known: Mapping[str, p.Pattern] | None = None) -> None:
        """`known` are those of a grammar that has already been read."""
        self._bodies: dict[str, list[_Body]] = {}
        self._expanded: dict[tuple[str, tuple[p.Pattern, ...]], p.Pattern] = {
            (name, ()): body for name, body in (known or {}).items()
        }
        self._open: set[str] = set()

    def add(self, definition: Tree[Any], file: Path) -> None:
        """`=` replaces a definition of another folder, and `|=` adds alternatives to it."""
        name, parameters, sign, expression = definition.children
        assert isinstance(name, Token) and isinstance(parameters, Tree)
        assert isinstance(expression, Tree)
        bodies = self._bodies.setdefault(name, [])
        if sign == "=":
            if bodies and bodies[0].file.parent == file.parent:
                cause = f"{name} is already defined in {bodies[0].file.name}; '|=' adds to it"
                raise Scope(file, {}).error(cause, name)
            bodies.clear()
        bodies.append(_Body(file, [str(each) for each in parameters.children], expression))

    def plain(self) -> dict[str, p.Pattern]:
        """Every definition without parameters."""
        return {
            str(name): self._call(Token("NAME", name), (), Scope(bodies[0].file, {}))
            for name, bodies in self._bodies.items()
            if not bodies[0].parameters
        }

    def pattern(self, tree: Tree[Token], scope: Scope) -> p.Pattern:
        pattern = self._pattern(tree, scope)
        if isinstance(pattern, p.Compound) and pattern.size > LARGEST_PATTERN:
            cause = f"this pattern has over {LARGEST_PATTERN:,} parts when written out; split it"
            raise scope.error(cause, tree)
        return pattern

    def _pattern(self, tree: Tree[Token], scope: Scope) -> p.Pattern:
        items = tuple(self.pattern(c, scope) for c in tree.children if isinstance(c, Tree))
        token: Any = next((c for c in tree.children if isinstance(c, Token)), None)
        match tree.data:
            case "choice":
                return p.choice(items)
            case "sequence":
                return p.sequence(items)
            case "role":
                return p.role(token[:-1], items[0])
            case "head":
                return p.Head(items)
            case "bracket":
                return p.Bracket(items, token[:-1])
            case "repeat":
                return _repeat(items[0], token, scope)
            case "both" | "other":
                return _logic(tree, items, scope)
            case "call":
                return self._call(token, items, scope)
            case "forms" | "lemmas":
                return _words(token, scope)
            case "feature":
                return p.Atom("feature", frozenset({str(token)}))
            case "top":
                return p.Atom("top", frozenset({token.removeprefix("TOP")}))
            case "regex":
                return _regex(token, scope)
            case _:
                return _tag(token, scope)

    def _call(self, token: Token, arguments: tuple[p.Pattern, ...], scope: Scope) -> p.Pattern:
        name = token.rstrip("(")
        if name in scope.arguments and not arguments:
            return scope.arguments[name]
        if name in _LOOKS and arguments:
            return p.Ahead((p.choice(arguments),), _LOOKS[name])
        if (name, arguments) in self._expanded:
            return self._expanded[name, arguments]
        if name not in self._bodies:
            raise scope.error(f"{name} is not defined{suggestion(name, self._bodies)}", token)
        if name in self._open:
            raise scope.error(f"{name} is defined by itself; repeat with '*' or '+'", token)
        self._open.add(name)
        options = []
        for file, parameters, expression in self._bodies[name]:
            if len(parameters) != len(arguments):
                cause = f"{name} takes {len(parameters)} arguments, not {len(arguments)}"
                raise scope.error(f"{cause}; a space before '(' starts a group instead", token)
            inner = Scope(file, dict(zip(parameters, arguments, strict=True)))
            options.append(self.pattern(expression, inner))
        self._open.remove(name)
        self._expanded[name, arguments] = p.choice(options)
        return self._expanded[name, arguments]


def _repeat(item: p.Pattern, times: Token, scope: Scope) -> p.Repeat:
    least, most = _TIMES.get(times[0]) or map(int, re.findall(r"\d+", times))
    assert least is not None
    if most is None and p.is_optional(item):
        raise scope.error("this repeats something that can be empty", times)
    if most is not None and (most < least or not most):
        raise scope.error(f"{times} allows no repetition; write {{least,most}}", times)
    return p.Repeat((item,), least, most, lazy=len(times) > 1 and times.endswith("?"))


def _logic(tree: Tree[Token], items: tuple[p.Pattern, ...], scope: Scope) -> p.Test:
    tests = frozenset(item for item in items if not isinstance(item, p.Compound))
    if any(isinstance(item, p.Compound) for item in items):
        cause = "'&' and '!' apply to tests of one token; for several, use not_before(…)"
        raise scope.error(cause, tree)
    return p.Logic("all" if tree.data == "both" else "none", tests)


def _words(token: Token, scope: Scope) -> p.Pattern:
    """`"a b | c"` is the words a and b in a row, or the word c. Longer options come first."""

    def one_of(*words: str) -> p.Atom:
        return p.Atom("form" if token.type == "TEXT" else "lemma", frozenset(words))

    text = unquoted(token).lower()
    options = [[normalise(word) or word for word in option.split()] for option in text.split("|")]
    if not all(options):
        raise scope.error("a word is missing here; the word '|' is written /\\|/", token)
    # Options that differ only in their last word share a path.
    endings: dict[tuple[str, ...], list[str]] = {}
    for *beginning, last in sorted(options, key=len, reverse=True):
        endings.setdefault(tuple(beginning), []).append(last)
    return p.choice(
        p.sequence([*map(one_of, beginning), one_of(*lasts)])
        for beginning, lasts in endings.items()
    )


def _regex(token: Token, scope: Scope) -> p.Atom:
    whole = f"^(?:{token[1:-1]})$"
    try:
        pl.Series([""]).str.contains(whole)
    except pl.exceptions.ComputeError as error:
        cause = re.findall(r"error: (.+)", str(error)) or [str(error)]
        raise scope.error(f"bad regular expression: {cause[-1]}", token) from None
    return p.Atom("regex", frozenset({whole}))


def _tag(token: Token, scope: Scope) -> p.Atom:
    name = "TOKEN" if token == "_" else str(token)
    if name in p.PARTS_OF_SPEECH:
        return p.Atom("pos", frozenset({name}))
    if name in p.FLAGS:
        return p.flag(name)
    known = [*p.PARTS_OF_SPEECH, *p.FLAGS]
    raise scope.error(f"{name} is no part of speech{suggestion(name, known)}", token)
