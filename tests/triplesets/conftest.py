import pytest

from ontokb.core.relations import Inventory
from ontokb.triplesets.reading import read_triples


@pytest.fixture(scope="session")
def inventory():
    return Inventory()


@pytest.fixture
def read(tmp_path, inventory):
    """Save the given files, by name, and read them."""

    def save_and_read(files, lang="pt", **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        paths = [tmp_path / name.split("/")[0] for name in files]
        return read_triples(paths, lang, inventory, **options)

    return save_and_read
