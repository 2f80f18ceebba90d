"""Corpus metrics and confidence."""
