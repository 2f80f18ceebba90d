import pytest

from ontokb.core.errors import OntokbError
from ontokb.core.relations import Inventory


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("hypernym_of", ("HYPERNYM_OF", False)),
        ("Hiperônimo de", ("HYPERNYM_OF", False)),
        ("IsA", ("HYPERNYM_OF", True)),
        ("rdfs:subClassOf", ("HYPERNYM_OF", True)),
        ("has-part", ("PART_OF", True)),
        ("used_for", ("PURPOSE_OF", True)),
        ("Product-Producer", ("PRODUCER_OF", True)),
        ("é vizinho de", ("E_VIZINHO_DE", False)),
        ("x`]->() DELETE", ("X_DELETE", False)),
        ("hypernym", ("HYPERNYM", False)),  # Files use it in both directions.
    ],
)
def test_names(inventory, name, meaning):
    assert inventory.resolve(name) == meaning


def test_a_users_file_adds_relations_and_names(tmp_path):
    own = tmp_path / "relations.toml"
    own.write_text('[TREATS]\ninverse_names = ["treated_by"]\n[PART_OF]\nnames = ["piece_of"]\n')
    inventory = Inventory(own)
    assert inventory.resolve("Treated by") == ("TREATS", True)
    assert inventory.resolve("piece_of") == inventory.resolve("meronym_of") == ("PART_OF", False)
    assert inventory["PART_OF"].family == "meronymy"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[TREATS", "not TOML"),
        ("[treats]", "in capitals"),
        ("[TREATS]\nsymetric = true", "symetric is no field"),
        ("[TREATS]\nnames = 'cures'", "must be a list"),
        ("[TREATS]\npapel.N = ['TRATA']", "papel.VERB-NOUN"),
        ("[TREATS]\ncategory = 'a b'", "must be an IRI"),
        ("[TREATS]\nnames = ['is_a']", "names both HYPERNYM_OF and TREATS"),
    ],
)
def test_a_faulty_inventory_is_explained(tmp_path, text, cause):
    (tmp_path / "relations.toml").write_text(text)
    with pytest.raises(OntokbError, match=f"relations.toml.*{cause}"):
        Inventory(tmp_path / "relations.toml").resolve("is_a")
