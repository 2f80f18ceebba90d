"""The HTTP service: SPARQL, a JSON API and the explorer."""
