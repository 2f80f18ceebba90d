"""The manual's commands and programs run, and it names every command."""

import os
import re
import shutil
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import pytest
import typer

import ontokb
from ontokb.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.M | re.S)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    examples = shutil.copytree(ROOT / "examples", folder / "examples")
    with ontokb.KnowledgeBase(folder / ".ontokb") as kb:
        kb.build(examples / "corpus.jsonl", "pt", name="demo", reference=examples / "reference.txt")
    return folder


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(text_of(p))], ids=lambda p: p.name
)
def test_a_page_runs(page, demo, tmp_path):
    """Its blocks run in order, and neighbours in one language are one program."""
    folder = shutil.copytree(demo, tmp_path / "demo")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    blocks = BLOCK.findall(text_of(page))
    runners = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"]}
    for language, run in groupby(blocks, lambda block: block[0]):
        program = "\n".join(code for _, code in run)
        done = subprocess.run(
            [*runners[language], program],
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == 0, done.stdout[-1000:] + done.stderr[-3000:]


def command_names(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_names(command, f"{name} ")
        else:
            yield prefix + name


def test_every_command_and_public_name_is_in_the_manual():
    commands, python = text_of(ROOT / "docs/commands.md"), text_of(ROOT / "docs/python.md")
    names = list(command_names(typer.main.get_command(app)))
    assert "review sample" in names
    assert [name for name in names if f"`{name}" not in commands] == []
    methods = [name for name in dir(ontokb.KnowledgeBase) if not name.startswith("_")]
    assert [name for name in [*ontokb.__all__, *methods] if f"`{name}" not in python] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [p.name for p in PAGES[1:] if f"(docs/{p.name})" not in text_of(PAGES[0])] == []
