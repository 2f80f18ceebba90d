"""The grammar language, its matcher, and the terms and triples that it finds."""
