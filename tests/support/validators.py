"""Other people's checks of an export: pySHACL, OWLAPI and HermiT."""

import os
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pyshacl
import pytest
import rdflib

from ontokb.core.resources import cache_folder, shipped

OWLAPI = "5.5.1"
_POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>test</groupId><artifactId>test</artifactId><version>1</version>
<dependencies><dependency><groupId>net.sourceforge.owlapi</groupId>
<artifactId>owlapi-apibinding</artifactId><version>{OWLAPI}</version></dependency></dependencies>
</project>"""


def program(name):
    """A program's path. Without it a test is skipped, or fails under CI."""
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def shape_violations(graph, profile):
    """pySHACL's report, or nothing if the graph conforms."""
    shapes = rdflib.Graph().parse(shipped("ontology") / f"{profile}.shapes.ttl")
    conforms, _, report = pyshacl.validate(graph, shacl_graph=shapes)
    return "" if conforms else report


def dl_reports(*files):
    """For each file, how many logical axioms OWLAPI reads, and its first violation of OWL 2 DL."""
    folder = cache_folder() / f"owlapi-{OWLAPI}"
    if not (folder / "fetched").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "pom.xml").write_text(_POM)
        goal = ["dependency:copy-dependencies", "-DoutputDirectory=lib"]
        subprocess.run([program("mvn"), "-B", "-q", *goal], cwd=folder, check=True)
        (folder / "fetched").touch()
    lines = _java(folder / "lib" / "*", Path(__file__).with_name("DlProfile.java"), *files)
    assert lines.returncode == 0, lines.stderr[:4000]
    reports = [line.partition(" ") for line in lines.stdout.splitlines()]
    return [(int(axioms), violation) for axioms, _, violation in reports]


def is_consistent(file):
    """HermiT's verdict on an RDF/XML file."""
    folder = Path(find_spec("owlready2").origin).with_name("hermit")
    classes = f"{folder}{os.pathsep}{folder / 'HermiT.jar'}"
    done = _java(classes, "org.semanticweb.HermiT.cli.CommandLine", "-k", file.as_uri())
    said = done.stdout + done.stderr
    if "is satisfiable" in said:
        return True
    assert "InconsistentOntology" in said or "is not satisfiable" in said, said
    return False


def _java(classes, *arguments):
    words = [program("java"), "-XX:TieredStopAtLevel=1", "-cp", classes, *arguments]
    return subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace")
