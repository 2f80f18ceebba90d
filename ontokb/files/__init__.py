"""Streams, tables and RDF files, as several stages read and write them."""
