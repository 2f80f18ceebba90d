"""Arrays derived from a model's large files, cached so that starting up need not read those."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from spacy.strings import get_string_id

from ontokb.core.resources import cache_folder
from ontokb.files.atomic import replacing
from ontokb.text.models import fingerprint


def derived(model: Path, name: str, derive: Callable[[], NDArray[Any]]) -> NDArray[Any]:
    """What `derive` returns, mapped into memory if it has been called before."""
    cached = cache_folder() / "derived" / f"{fingerprint(model)}-{name}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(cached, mmap_mode="r"))
    array = derive()
    with suppress(OSError):  # A read-only cache costs only time.
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached) as partial:
            np.save(partial, array)
    return array


def strings(model: Path) -> dict[int, str]:
    """The strings behind the hashes in a model's files."""
    listed = json.loads((model / "vocab" / "strings.json").read_bytes())
    return {get_string_id(string): string for string in listed}
