"""A language's grammar: its shipped folder, with a user's folder laid over it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ontokb.core.errors import OntokbError
from ontokb.core.resources import shipped
from ontokb.extract import patterns as p
from ontokb.extract.definitions import Definitions, suggestion
from ontokb.extract.language import Language, read_language
from ontokb.extract.rules import Rule, read_rule
from ontokb.extract.syntax import parse
from ontokb.files.streams import read_text

SUFFIX = ".grammar"
SETTINGS = "language.toml"


@dataclass(frozen=True)
class Grammar:
    lang: str
    language: Language
    definitions: dict[str, p.Pattern]
    statements: list[Rule]

    @property
    def model(self) -> str:
        return self.language.model

    @property
    def rules(self) -> list[Rule]:
        return self.of_kind("rule")

    @property
    def indicative(self) -> dict[str, list[str]]:
        """Each relation's telling phrases, such as `{object} is a {subject}`."""
        phrases: dict[str, list[str]] = {}
        for rule in self.rules:
            for phrase in rule.says:
                phrases.setdefault(rule.relations[0], []).append(phrase)
        return phrases

    def of_kind(self, kind: str) -> list[Rule]:
        return [statement for statement in self.statements if statement.kind == kind]

    def test(self, name: str) -> p.Test:
        """A one-token definition that ontokb itself uses; no token passes one that is missing."""
        test = self.definitions.get(name, p.Atom("form", frozenset()))
        if isinstance(test, p.Compound):
            raise OntokbError(f"in the {self.lang} grammar, {name} must be a test of one token")
        return test


def languages(folder: Path | None = None) -> list[str]:
    """The codes of the languages that have a grammar."""
    files = [*root.glob(f"*/{SETTINGS}") for root in _roots(folder)]
    if folder and (folder / SETTINGS).is_file():
        files.append(folder.resolve() / SETTINGS)
    return sorted({file.parent.name for file in files})


def load_grammar(lang: str, folder: Path | None = None) -> Grammar:
    """`folder` holds a folder for each language, or one language's files; or is itself a file."""
    if lang not in (known := languages(folder)):
        cause = f"no grammar for the language '{lang}'. Choose {', '.join(known)}"
        raise OntokbError(f"{cause}, or add a folder {lang}/ with a {SETTINGS} by --grammars")
    folders = [root / lang for root in _roots(folder)]
    if folder and (folder.resolve().name == lang or folder.resolve().name not in known):
        folders.append(folder)
    settings = [file for each in folders if (file := each / SETTINGS).is_file()]
    files: dict[str, Path] = {}
    for each in folders:
        for file in [each] if each.is_file() else sorted(each.glob(f"*{SUFFIX}")):
            files.pop(file.name, None)
            files[file.name] = file
    language = read_language({file: read_text(file) for file in settings})
    return Grammar(lang, language, *_read(files.values()))


def _roots(folder: Path | None) -> list[Path]:
    if folder is None:
        return [shipped("grammars")]
    if not folder.exists():
        raise OntokbError("no such folder of grammars", folder)
    wanted = (f"*{SUFFIX}", f"*/*{SUFFIX}", SETTINGS, f"*/{SETTINGS}")
    if folder.is_dir() and not any(any(folder.glob(name)) for name in wanted):
        raise OntokbError(f"this folder holds no {SUFFIX} file", folder)
    return [shipped("grammars"), folder]


def _read(files: Iterable[Path]) -> tuple[dict[str, p.Pattern], list[Rule]]:
    definitions = Definitions()
    trees = [(file, tree) for file in files for tree in parse(read_text(file), file)]
    # Additions come last, so that the order of a folder's files does not matter.
    for file, tree in sorted(trees, key=lambda pair: "|=" in pair[1].children):
        if tree.data == "definition":
            definitions.add(tree, file)
    rules: dict[str, Rule] = {}
    try:
        for file, tree in trees:
            if tree.data == "statement":
                rule = read_rule(tree, file, definitions)
                if rule.id in rules and rules[rule.id].file.parent == file.parent:
                    cause = f"the id {rule.id} is already used in {rules[rule.id].file.name}"
                    raise OntokbError(cause, file, rule.line, 1)
                rules[rule.id] = rule
        plain = definitions.plain()
    except RecursionError:
        raise OntokbError("a pattern is nested too deeply", file) from None
    _check_limits(rules)
    return plain, list(rules.values())


def _check_limits(rules: dict[str, Rule]) -> None:
    """A misspelt id would silently switch a veto off. Its rule may be in a file now replaced."""
    replaced = len({rule.file.parent for rule in rules.values()}) > 1
    for rule in rules.values():
        for target, _ in rule.limits:
            stale = replaced and rule.file.is_relative_to(shipped("grammars"))
            if target[0].islower() and target not in rules and not stale:
                cause = f"no rule has the id {target}{suggestion(target, rules)}"
                raise OntokbError(cause, rule.file, rule.line, 1)
