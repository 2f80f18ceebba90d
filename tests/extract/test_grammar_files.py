"""Reading grammars: errors, folders laid over each other, and damaged files."""

import random

import pytest

from ontokb import OntokbError
from ontokb.core.resources import shipped
from ontokb.extract.grammar import languages, load_grammar

RULE = 'rule mine\n  match x:NOUN "e" y:NOUN\n  gives x NEAR_TO y\n'


@pytest.fixture
def load(tmp_path):
    """Load some text as the only file of a new language."""
    (tmp_path / "xx").mkdir()
    (tmp_path / "xx" / "language.toml").write_text('model = "pt_core_news_md"')

    def load(text, **writing):
        (tmp_path / "xx" / "own.grammar").write_text(text, **{"encoding": "utf-8"} | writing)
        return load_grammar("xx", tmp_path)

    return load


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("a = NOUN\nb = (a a\nc = a", (3, 1), "expected ')'"),
        ('a = "open', (1, 5), "quote"),
        ("a = NOUNS", (1, 5), "did you mean NOUN?"),
        ("thing = NOUN\nb = ADJ thin", (2, 9), "did you mean thing?"),
        ("a = ADJ b\nb = a", (2, 5), "defined by itself"),
        ("a = NOUN\na = ADJ", (2, 1), "already defined"),
        ("a = (NOUN?)*", (1, 12), "can be empty"),
        ("a = NOUN{3,1}", (1, 9), "no repetition"),
        ('a = !"tal como"', (1, 6), "one token"),
        ("a = /(/", (1, 5), "regular expression"),
        ('a = "x | "', (1, 5), "a word is missing"),
        ("two(x) = x x\na = two(NOUN, ADJ)", (2, 5), "takes 1 arguments"),
        ("a = ((NOUN{1,999}){1,999}){1,999}", (1, 7), "when written out"),
        (RULE.replace("NEAR_TO y", "NEAR_TO z"), (3, 19), "no role z"),
        (RULE + "  reliability 90", (4, 15), "between 0 and 1"),
        (RULE + '  says "e"', (4, 8), "{subject}"),
        (RULE + '  example "x"\n    + nonsense', (5, 5), "subject RELATION object"),
        (RULE + RULE, (4, 1), "already used"),
        (RULE + "veto v\n  match ADV\n  for mien", (4, 1), "did you mean mine?"),
        ("rule r\n  match NOUN", (1, 6), "no 'gives'"),
        ("veto v\n  match NOUN?", (1, 6), "no words at all"),
        ("phrase f\n  match [@NOUN ADJ+]", (1, 8), "row of one-token tests"),
    ],
)
def test_an_error_gives_its_file_line_and_column(load, text, place, cause):
    with pytest.raises(OntokbError) as raised:
        load(text)
    error = raised.value
    assert (error.file.name, error.line, error.column) == ("own.grammar", *place)
    assert cause in error.cause


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_grammar_saved_on_windows(load, encoding):
    grammar = load(
        RULE + '  example "É pão."\n    + pão NEAR_TO mel\n', encoding=encoding, newline="\r\n"
    )
    assert grammar.rules[0].examples[0].wanted == [("pão", "NEAR_TO", "mel")]


def test_a_folder_adds_a_language(load, tmp_path):
    assert load(RULE).rules[0].relations == ("NEAR_TO",)
    assert languages(tmp_path) == ["en", "it", "pt", "xx"]
    assert load_grammar("xx", tmp_path / "xx").model == "pt_core_news_md"


def test_a_misspelt_setting_is_named(load, tmp_path):
    (tmp_path / "xx" / "language.toml").write_text('model = "m"\nhead_frist = true')
    with pytest.raises(OntokbError, match=r"language\.toml: head_frist"):
        load(RULE)


def test_an_unknown_language_lists_the_known():
    with pytest.raises(OntokbError, match="Choose en, it, pt"):
        load_grammar("../pt")


def test_a_folder_adds_and_replaces(tmp_path):
    before = load_grammar("pt")
    taken = next(rule.id for rule in before.rules if "HYPERNYM_OF" in rule.relations)
    (tmp_path / "own.grammar").write_text(RULE + RULE.replace("mine", taken))
    after = {rule.id: rule for rule in load_grammar("pt", tmp_path).rules}
    assert set(after) == {rule.id for rule in before.rules} | {"mine"}
    assert after[taken].relations == ("NEAR_TO",)


def test_a_folder_with_no_grammar_is_refused(tmp_path):
    with pytest.raises(OntokbError, match="holds no"):
        load_grammar("pt", tmp_path)


def test_deep_nesting_is_an_error(load):
    with pytest.raises(OntokbError, match="nested too deeply"):
        load("a = " + "[" * 3000 + "NOUN" + "]" * 3000)


def test_damaged_grammars_load_or_give_an_error(load):
    files = [shipped("grammars") / "pt" / f"{name}.grammar" for name in ("words", "terms")]
    intact = "".join(file.read_text(encoding="utf-8") for file in files)[-2500:] + RULE
    sound = 'a = NOUN | "x y"\nl(x) = x ("," x)*\n' + RULE + '  example "p"\n    + a B_C d\n'
    chance, errors = random.Random(0), 0
    for text in [intact] * 30 + [sound] * 300:
        at = chance.randrange(len(text))
        junk = "".join(chance.choices('()[]{}<>"/|&!@*?=:\\\n aA1,', k=chance.randrange(3)))
        try:
            load(text[:at] + junk + text[at + chance.randrange(4) :])
        except OntokbError as error:
            errors += 1
            assert error.line
    assert 100 < errors < 330
