"""The shapes of the API's answers, for OpenAPI."""

from pydantic import BaseModel, Field


class Paged[T](BaseModel):
    items: list[T]
    next: int | None = Field(description="The offset of the next page, if there is one.")


class Term(BaseModel):
    lemma: str
    lang: str


class Hit(Term):
    degree: int = Field(description="How many edges it has.")
    url: str = Field(description="Its page on this server.")


class Branch(Term):
    hyponyms: int


class Triple(BaseModel):
    subject_lang: str
    subject: str
    relation: str
    object_lang: str
    object: str


class Edge(Triple, extra="allow"):
    """With every other property that the edge has, such as its sentence and its metrics."""

    source: str
    confidence: float
    rejected: bool = Field(description="Whether its reviewers judged it wrong.")


class Group(BaseModel):
    relation: str
    direction: str = Field(description="`in` where the term is the object; `out`; or `both`.")
    role: str = Field(description="What the other term is to this one.")
    total: int
    edges: list[Edge]


class Sense(BaseModel):
    source: str
    synset: str
    pos: str | None
    gloss: str | None


class Entry(Term):
    relations: list[Group]
    senses: list[Sense]


class Source(BaseModel):
    name: str
    lang: str
    kind: str
    triples: int
    terms: int
    synsets: int
    documents: int
    tokens: int


class Comparison(BaseModel):
    total: dict[str, int]
    relations: dict[str, dict[str, int]]
