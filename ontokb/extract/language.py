"""A language's settings: `language.toml` in its folder of grammars."""

import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from ontokb.core.errors import OntokbError


class Language(BaseModel):
    """`docs/grammars.md` explains each setting."""

    model_config = ConfigDict(extra="forbid")

    model: str
    head_first: bool = True
    modifiers_agree: bool = True
    ranked_vocabulary: bool = False
    plural_mark: str | None = None
    plural_endings: list[tuple[str, str]] = []
    gerund_endings: list[tuple[str, str]] = []
    irregular_plurals: dict[str, str] = {}
    invariable: frozenset[str] = frozenset()
    linking_words: frozenset[str] = frozenset()


def read_language(texts: dict[Path, str]) -> Language:
    """Each file's settings replace those of the files before it."""
    settings: dict[str, object] = {}
    try:
        for file in texts:
            settings |= tomllib.loads(texts[file])
        return Language.model_validate(settings)
    except tomllib.TOMLDecodeError as error:
        raise OntokbError(str(error), file) from None
    except ValidationError as error:
        first = error.errors()[0]
        raise OntokbError(f"{first['loc'][0]}: {first['msg'].lower()}", file) from None
