"""`KnowledgeBase`: what the command line and the service both call.

Each group of methods has a file, and imports its stages when called, so that start-up stays quick.
"""

from ontokb.kb.building import Building
from ontokb.kb.comparing import Comparing
from ontokb.kb.exporting import Exporting
from ontokb.kb.ingesting import Ingesting
from ontokb.kb.learning import Learning
from ontokb.kb.querying import Querying
from ontokb.kb.reviewing import Reviewing
from ontokb.kb.scoring import Scoring


class KnowledgeBase(
    Building, Exporting, Learning, Scoring, Reviewing, Comparing, Ingesting, Querying
):
    """Sources of scored triples, in a folder or in the Neo4j server that `neo4j` names."""
