"""Sentences, parts of speech and lemmas; the models; the stored corpus."""
