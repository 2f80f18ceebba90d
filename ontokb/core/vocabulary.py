"""The RDF names of relations and properties, shared by the export and the reader that undoes it."""

import re

from ontokb.core.properties import PROPERTIES

OK = "https://ontokb.example/vocabulary#"
"""`ontology/ontokb.ttl` describes it. Names under `.example` are reserved, so it is nobody's."""

DEFAULT_BASE = "https://ontokb.example/kb/"

PREFIXES = {
    "ok": OK,
    "dct": "http://purl.org/dc/terms/",
    "lexinfo": "http://www.lexinfo.net/ontology/3.0/lexinfo#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "vartrans": "http://www.w3.org/ns/lemon/vartrans#",
    "void": "http://rdfs.org/ns/void#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

_REGULAR = r"([A-Z]+_)+OF"


def _camel_case(name: str) -> str:
    first, *rest = name.lower().split("_")
    return first + "".join(word.capitalize() for word in rest)


PROPERTY_NAMES = {name: f"ok:{_camel_case(name)}" for name in PROPERTIES} | {
    "confidence": "lexinfo:confidence"
}
"""An edge property's predicate. A list is one string that holds a JSON array, to keep its order."""

EDGE_TYPE_NAME = "ok:relation"
"""Gives a `vartrans:SenseRelation` its edge type, as a string."""


def relation_name(edge_type: str) -> str:
    """`ok:partOf` for `PART_OF`. Any other shape stays as it is, so no two types share a name."""
    return f"ok:{_camel_case(edge_type) if re.fullmatch(_REGULAR, edge_type) else edge_type}"


def possessive_name(edge_type: str) -> str | None:
    """`ok:hasPart` for `PART_OF`: the owl profile's property, from the object to the subject."""
    regular = re.fullmatch(_REGULAR, edge_type)
    return f"ok:{_camel_case('HAS_' + edge_type.removesuffix('_OF'))}" if regular else None


def expanded(name: str) -> str:
    """The IRI of a prefixed name. An IRI stays as it is."""
    prefix, _, rest = name.partition(":")
    return PREFIXES[prefix] + rest if prefix in PREFIXES else name
