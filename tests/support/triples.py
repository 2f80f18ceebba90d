"""Looking into what was read."""


def stated(reading, *properties):
    """The set of triples, each followed by these properties."""
    columns = ("subject", "relation", "object", *properties)
    return set(reading.triples.edges.select(columns).iter_rows())
