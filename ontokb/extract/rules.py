"""A grammar's statements: rules, and the vetoes, refusals and phrases beside them."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lark import Token, Tree

from ontokb.core.relations import EDGE_TYPE
from ontokb.extract import patterns as p
from ontokb.extract.definitions import Definitions, Scope, suggestion, unquoted

TITLE = "title"
"""The role that the document's title fills."""

_EXPECTED = re.compile(r"([+-]) (.+?) ([A-Z][A-Z0-9]*_[A-Z0-9_]+|[A-Z]{2,}|\*) (.+)")
_TYPED = re.compile(r"([+-]) (.+?) ([A-Z][A-Z0-9]*_[A-Z0-9_]+) (.+)")
_CLAUSES = {
    "rule": ("match", "gives", "reliability", "says", "learned", "abbreviates", "example"),
    "veto": ("match", "limit", "example"),
    "refuse": ("match", "limit", "example"),
    "phrase": ("match", "reliability", "example"),
}


class Triple(NamedTuple):
    subject: str
    relation: str
    object: str

    def __str__(self) -> str:
        return " ".join(self)


@dataclass
class Example:
    """A sentence, with triples that it must and must not give. `*` stands for anything."""

    text: str
    title: str | None
    line: int
    wanted: list[Triple] = field(default_factory=list)
    unwanted: list[Triple] = field(default_factory=list)


class Limit(NamedTuple):
    """A relation or rule that a veto or refusal is for, and the argument if only one."""

    target: str
    side: str | None = None


@dataclass(eq=False)
class Rule:
    """One statement. Only the kind `rule` gives triples."""

    kind: str
    id: str
    file: Path
    line: int
    pattern: p.Pattern
    gives: list[Triple] = field(default_factory=list)
    """Roles and the relation between their terms."""
    limits: list[Limit] = field(default_factory=list)
    reliability: float = 0.7
    """The share of its triples that its author expects to be right."""
    says: list[str] = field(default_factory=list)
    learned: bool = False
    abbreviates: bool = False
    """Whether one term of each triple must be an abbreviation of the other."""
    examples: list[Example] = field(default_factory=list)

    @property
    def relations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(triple.relation for triple in self.gives))

    def covers(self, rule: Rule, relation: str, side: str) -> bool:
        """Whether this veto or refusal is for that argument of a rule's triple."""
        return not self.limits or any(
            limit.target in (relation, rule.id) and limit.side in (None, side)
            for limit in self.limits
        )


def read_rule(statement: Tree[Any], file: Path, definitions: Definitions) -> Rule:
    scope = Scope(file, {})
    children: list[Any] = statement.children
    kind, name, *clauses = children
    matches = [clause.children[0] for clause in clauses if clause.data == "match"]
    if not matches:
        raise scope.error(f"{kind} {name} has no 'match'", name)
    pattern = p.choice(definitions.pattern(match, scope) for match in matches)
    if p.is_optional(pattern):
        raise scope.error(f"{kind} {name} can match no words at all", name)
    rule = Rule(str(kind), str(name), file, name.line, pattern)
    for clause in clauses:
        if clause.data not in _CLAUSES[kind]:
            word = "for" if clause.data == "limit" else clause.data
            raise scope.error(f"a {kind} takes no '{word}'", clause if clause.children else name)
        _add_clause(rule, clause.data, clause.children, scope)
    if kind == "rule" and not rule.gives:
        raise scope.error(f"rule {name} has no 'gives'", name)
    if kind == "phrase" and phrase_shape(pattern) is None:
        cause = (
            "a phrase is a row of one-token tests, with one term in brackets and its head marked"
        )
        raise scope.error(f"{cause}, such as: [@NOUN ADJ] !ADJ", name)
    return rule


def _add_clause(rule: Rule, clause: str, tokens: list[Token], scope: Scope) -> None:
    match clause:
        case "gives":
            rule.gives.append(_triple(tokens, rule.pattern, scope))
        case "limit":
            for token in tokens:
                side = token.type == "SIDE"
                limit = Limit(rule.limits.pop().target, str(token)) if side else Limit(str(token))
                rule.limits.append(limit)
        case "reliability":
            rule.reliability = float(tokens[0])
            if rule.reliability > 1:
                raise scope.error("a reliability lies between 0 and 1", tokens[0])
        case "says":
            rule.says.append(unquoted(tokens[0]))
            if "{subject}" not in tokens[0] or "{object}" not in tokens[0]:
                raise scope.error("'says' needs both {subject} and {object}", tokens[0])
        case "learned":
            rule.learned = True
        case "abbreviates":
            rule.abbreviates = True
        case "example":
            rule.examples.append(_example(tokens, scope))


def _triple(tokens: list[Token], pattern: p.Pattern, scope: Scope) -> Triple:
    roles = {TITLE} | {part.name for part in p.parts(pattern) if isinstance(part, p.Role)}
    for role in tokens[::2]:
        if role not in roles:
            raise scope.error(f"the match has no role {role}{suggestion(role, roles)}", role)
    if not EDGE_TYPE.fullmatch(tokens[1]):
        raise scope.error("this relation's name is too long", tokens[1])
    return Triple(*map(str, tokens))


def _example(tokens: list[Token], scope: Scope) -> Example:
    text, title, *_ = [*(unquoted(token) for token in tokens if token.type == "TEXT"), ""]
    example = Example(text, title or None, tokens[0].line or 0)
    for token in tokens:
        if token.type == "EXPECTED":
            # An acronym in a term is no relation when a name with '_' stands beside it.
            found = _TYPED.fullmatch(token.rstrip()) or _EXPECTED.fullmatch(token.rstrip())
            if not found:
                raise scope.error("expected: + subject RELATION object", token)
            sign, *triple = found.groups()
            (example.wanted if sign == "+" else example.unwanted).append(Triple(*triple))
    return example


class PhraseShape(NamedTuple):
    """A phrase's tests, the places among them of its term, and of its head."""

    tests: list[p.Test]
    first: int
    last: int
    head: int


def phrase_shape(pattern: p.Pattern) -> PhraseShape | None:
    """Phrases are counted in every sentence, so they must be rows that arrays can test at once."""
    tests: list[p.Test] = []
    marks: list[int] = []

    def flatten(part: p.Pattern) -> bool:
        if not isinstance(part, p.Compound):
            tests.append(part)
            return True
        if isinstance(part, p.Bracket | p.Head):
            marks.append(len(tests))
        flat = isinstance(part, p.Sequence | p.Bracket | p.Head) and all(map(flatten, part.items))
        if isinstance(part, p.Bracket):
            marks.append(len(tests))
        return flat

    if flatten(pattern) and len(marks) == 3 and marks[0] <= marks[1] < marks[2] > marks[0] + 1:
        return PhraseShape(tests, marks[0], marks[2], marks[1])
    return None
