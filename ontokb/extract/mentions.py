"""A mention: one sentence stating one triple."""

import polars as pl

PRINTED = ("doc", "subject", "relation", "object", "pattern", "sentence", "start", "end")
"""What `extract` shows. `start` and `end` are the sentence's place in its document's text."""

MENTIONS = pl.Schema(
    {
        **dict.fromkeys(PRINTED[:-2], pl.String()),
        "start": pl.Int64(),
        "end": pl.Int64(),
        "lang": pl.String(),
        "method": pl.String(),
        "reliability": pl.Float64(),
        **{
            f"{side}_{part}": pl.String()
            for side in ("subject", "object")
            for part in ("pos", "head", "text")
        },
    }
)
