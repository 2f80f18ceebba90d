"""Costa's two scales for judging a triple, each under its highest label."""

from ontokb.core.errors import OntokbError

JUDGEMENTS_FILE = "judgements.parquet"
SCALES = {
    3: ("wrong", "true but too general or specific", "a term is badly cut", "right"),
    2: ("wrong", "badly cut or too general", "right"),
}


def check_scale(scale: int) -> None:
    if scale not in SCALES:
        raise OntokbError(f"the scale is 3 (labels 0-3) or 2 (labels 0-2), not {scale}")
