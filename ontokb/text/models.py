"""Finding spaCy models, and fetching those that are missing."""

import json
import re
import shutil
from importlib.util import find_spec
from pathlib import Path
lazy import asyncio
lazy from concurrent.futures import ThreadPoolExecutor
lazy from hashlib import sha256

lazy from filelock import FileLock
lazy from rattler import Gateway
lazy from rattler.networking import Client
lazy from rattler.package_streaming import download_and_extract

from ontokb.core.errors import OntokbError
from ontokb.core.progress import SILENT, Progress
from ontokb.core.resources import cache_folder

_SERIES = "3.8"
"""The spaCy release whose models fit the one that ontokb requires."""


def locate(name: str, progress: Progress = SILENT) -> Path:
    """The folder of the model with this path or name: installed, cached, or else fetched."""
    if (Path(name) / "config.cfg").is_file():
        return Path(name).resolve()
    if not re.fullmatch(r"[A-Za-z]\w*", name):
        raise OntokbError("expected a spaCy model's name, or a folder with its config.cfg", name)
    installed = find_spec(name)
    if installed and installed.origin and (found := _inside(Path(installed.origin).parent)):
        return found
    cached = cache_folder() / "models" / f"{name}-{_SERIES}"
    if not cached.is_dir():
        _fetch(name, cached, progress)
    return cached


def release(model: Path) -> str:
    """A model's name and version, as in `pt_core_news_md-3.8.0`."""
    return "{lang}_{name}-{version}".format_map(_meta(model))


def fingerprint(model: Path) -> str:
    """Tells models apart, even two trainings of one name, whose scores are in `meta.json`."""
    return sha256((model / "meta.json").read_bytes()).hexdigest()[:16]


def _meta(model: Path) -> dict[str, object]:
    meta: dict[str, object] = json.loads((model / "meta.json").read_bytes())
    return meta


def _inside(package: Path) -> Path | None:
    return next((config.parent for config in package.glob("*/config.cfg")), None)


def _fetch(name: str, target: Path, progress: Progress) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.partial")
    with progress.step(f"Fetching {name}"), FileLock(f"{target}.lock"):
        if target.is_dir():
            return
        shutil.rmtree(partial, ignore_errors=True)
        try:
            # In a thread, since a notebook's own event loop is already running.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _download(name, partial)).result()
            next(partial.glob(f"site-packages/{name}/*/config.cfg")).parent.rename(target)
        except Exception as error:
            raise OntokbError(
                f"could not fetch the spaCy model {name} from conda-forge "
                f"({str(error).partition(chr(10))[0]}). "
                f"Check the connection, or run: python -m spacy download {name}"
            ) from error
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    licence = _meta(target).get("license") or "not stated"
    progress.note(f"Fetched the spaCy model {release(target)} into {target}. Licence: {licence}.")


async def _download(name: str, folder: Path) -> None:
    wanted = f"spacy-model-{name} {_SERIES}.*"
    found = await Gateway().query(["conda-forge"], ["noarch"], [wanted], recursive=False)
    records = [*channel for channel in found]
    if not records:
        raise LookupError("it has no such model")
    newest = max(records, key=lambda record: record.version)
    await download_and_extract(Client(), newest.url, folder, newest.sha256)
