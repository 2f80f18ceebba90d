"""The types and words that every stage shares."""
