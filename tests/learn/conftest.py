from pathlib import Path

import pytest

from ontokb import Document, KnowledgeBase

EXAMPLES = Path(__file__).parents[2] / "examples"

TRADES = {
    "hammer": "carpenter",
    "needle": "tailor",
    "oven": "baker",
    "camera": "photographer",
    "trowel": "mason",
    "ladle": "cook",
    "shovel": "gardener",
    "wrench": "plumber",
}
CAPITALS = {"Lisbon": "Portugal", "Rome": "Italy", "Buenos Aires": "Argentina", "Oslo": "Norway"}


def workshop():
    """`wields` joins the first four trades, `sharpens` the last six, and `buys` all of them."""
    trades = list(TRADES.items())
    yield from (f"The {worker} wields the {tool}." for tool, worker in trades[:4])
    yield from (f"The {worker} sharpens the {tool}." for tool, worker in trades[2:])
    yield from (f"The {tool} is owned by the {worker}." for tool, worker in trades[5:])
    yield from (f"They saw the {tool} and the {worker}." for tool, worker in trades)
    yield "The logger often wields the axe."
    yield "Napoleon wields the Sword."
    yield "The butcher does not think that the barber wields the banana."
    yield from (f"{city} is the capital of {land}." for city, land in CAPITALS.items())
    yield "Paris (a large city) is the capital of France."
    yield "Bern is the capital. Switzerland is small."
    for pair in ("dog bone", "cat fish", "cow apple", "pig carrot", "goat melon"):
        animal, food = pair.split()
        yield f"The {animal} eats the {food}. The {animal} devours the {food}."
        yield f"The {food} is eaten by the {animal}. They saw the {animal} and the table."


@pytest.fixture(scope="session")
def english(tmp_path_factory):
    with KnowledgeBase(tmp_path_factory.mktemp("english")) as kb:
        documents = [Document(str(n), text) for n, text in enumerate(workshop())]
        kb.build(documents, "en", name="workshop")
        yield kb


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    with KnowledgeBase(tmp_path_factory.mktemp("demo")) as kb:
        kb.build(EXAMPLES / "corpus.jsonl", "pt", name="demo", reference=EXAMPLES / "reference.txt")
        yield kb


@pytest.fixture
def trades():
    return list(TRADES.items())


@pytest.fixture
def treatments():
    return EXAMPLES / "treatments.txt"
