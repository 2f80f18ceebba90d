"""The two stores, and the questions that they answer in Cypher."""
