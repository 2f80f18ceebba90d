"""The properties of an edge. Stores, files and RDF all follow this one list."""

KEY = ("subject_lang", "subject", "relation", "object_lang", "object")
"""A source has one edge for each of these."""

CORPUS_METRICS = ("cocitation", "lsa_count", "lsa_tfidf", "lin", "npmi", "sigma")
HIT_METRICS = ("web_jaccard", "web_overlap", "web_dice", "web_pmi", "nwd")
METRICS = (*CORPUS_METRICS, *HIT_METRICS, "svd", "vector_similarity")

PROPERTIES: dict[str, type] = {
    "confidence": float,
    "method": str,  # pattern, multiword, learned or imported
    "subject_pos": str,  # NOUN, PROPN (a name), VERB, ADJ or ADV
    "object_pos": str,
    "mentions": int,
    "documents": int,
    "witnesses": int,  # mentions in independent wordings
    "patterns": list,  # of rule ids, the most reliable first
    "reliability": float,  # of the first of those rules
    "sentence": str,  # an example
    "doc": str,  # the example's document
    "subject_text": str,  # as the example writes it
    "object_text": str,
    **dict.fromkeys(METRICS, float),
    "reasons": list,  # the main causes of the confidence, in words
    "resources": int,  # how many resources of a merged base hold the triple
    "note": str,  # what an imported file says besides, such as PAPEL's `::` suffix
}
"""Each but `confidence` and `method` may be absent. A list holds strings."""
