"""Patterns, pairs and classifiers learned from seed pairs."""
