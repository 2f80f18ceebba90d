"""The export profiles and the SPARQL snapshot."""
