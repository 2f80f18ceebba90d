import pytest

from ontokb.readers.options import ReadOptions
from ontokb.readers.reader import Reader


@pytest.fixture
def read(tmp_path):
    """Save a file, and give its documents. `read.report` is the reader's."""

    def run(name, content=None, lang="pt", **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        reader = Reader([path], ReadOptions(lang, **options))
        documents = list(reader)
        run.report = reader.report
        return documents

    return run


@pytest.fixture
def texts(read):
    """The texts of a file that is read without fault."""

    def run(*arguments, **options):
        documents = read(*arguments, **options)
        assert read.report.failed == []
        return [document.text for document in documents]

    return run


@pytest.fixture
def failure(read):
    """The message for a file that cannot be read."""

    def run(*arguments, **options):
        read(*arguments, **options)
        (error,) = read.report.failed
        return str(error)

    return run
