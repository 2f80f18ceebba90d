import random
import re
from pathlib import Path

from ontokb.readers.language import sift


def test_a_huge_text_keeps_its_language():
    corpus = Path(__file__).parents[2] / "examples" / "corpus.jsonl"
    prose = " ".join(re.findall(r'"text": "(.*)"', corpus.read_text(encoding="utf-8"))).split()
    # The detector skips what repeats, so the text is shuffled and has invented words.
    chance = random.Random(0)
    words = [*prose, *(chance.choice(prose) + chance.choice(prose) for _ in range(20_000))]
    text = " ".join(chance.choices(words, k=4_000_000))
    assert sift(text, "pt")[1] == []
    assert sift(text, "en")[1] == ["pt"]
