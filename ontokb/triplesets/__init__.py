"""Triple files and reference ontologies, read and written."""
