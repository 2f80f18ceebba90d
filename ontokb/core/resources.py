"""Where the shipped data and the user's cache are."""

import os
from pathlib import Path
from typing import Literal

lazy from platformdirs import user_cache_path


def shipped(folder: Literal["cypher", "grammars", "ontology"]) -> Path:
    """A data folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    in_wheel = package / "data" / folder
    return in_wheel if in_wheel.is_dir() else package.parent / folder


def cache_folder() -> Path:
    """What can be fetched or derived again. `ONTOKB_CACHE` moves it."""
    return Path(os.environ.get("ONTOKB_CACHE") or user_cache_path("ontokb"))
