# The explorer, /sparql and /api. docker-compose.yml runs it beside Neo4j.
# The full image has the C++ compiler that pycld2 needs.
FROM python:3.15 AS build

COPY pyproject.toml constraints.txt README.md /src/
COPY cypher /src/cypher
COPY grammars /src/grammars
COPY ontology /src/ontology
COPY ontokb /src/ontokb
RUN pip install --prefix /installed --ignore-installed --constraint /src/constraints.txt "/src[neo4j,serve]"

FROM python:3.15-slim

COPY --from=build /installed /usr/local
RUN useradd --create-home ontokb && install --directory --owner ontokb /kb

USER ontokb
ENV ONTOKB_KB=/kb
VOLUME /kb
EXPOSE 8000
ENTRYPOINT ["ontokb"]
CMD ["serve", "--host", "0.0.0.0"]
