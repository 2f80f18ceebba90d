# The explorer, /sparql and /api. docker-compose.yml runs it beside Neo4j.
FROM python:3.12-slim

COPY pyproject.toml constraints.txt README.md /src/
COPY cypher /src/cypher
COPY grammars /src/grammars
COPY ontology /src/ontology
COPY ontokb /src/ontokb
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[neo4j,serve]" \
    && useradd --create-home ontokb \
    && install --directory --owner ontokb /kb

USER ontokb
ENV ONTOKB_KB=/kb
VOLUME /kb
EXPOSE 8000
ENTRYPOINT ["ontokb"]
CMD ["serve", "--host", "0.0.0.0"]
