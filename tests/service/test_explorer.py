"""The pages, in Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from ontokb import KnowledgeBase
from ontokb.evaluate.judgements import Judgements
from tests.support.lexicon import MARKUP, edge, fill, store
from tests.support.serving import serving
from tests.support.validators import program


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """Fails the test if a script breaks, markup runs, or anything comes from another host."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
        yield page
        assert page.locator("main img").count() == 0
    assert not faults


def test_search_by_keyboard_leads_to_a_term_and_its_evidence(page, client):
    page.goto(client.url)
    page.keyboard.press("/")
    page.keyboard.type("CAO")
    expect(page.get_by_role("option")).to_have_text(["cãopt · 6"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("cão")
    expect(page.locator("mark")).to_have_text(["cães", "animais"])
    expect(page.locator("blockquote")).to_contain_text(MARKUP)
    page.get_by_text("Metrics and reasons").press("Enter")
    expect(page.get_by_text("lsa_tfidf")).to_be_visible()
    assert page.locator("main img").count() == 0
    page.locator(".picture text", has_text="cauda").click()
    expect(page.locator("h1")).to_have_text("cauda")


def test_a_term_of_markup_stays_text(page, client):
    page.goto(client.url)
    page.get_by_role("combobox").fill("<img")
    page.get_by_role("option").click()
    expect(page.locator("h1")).to_have_text(MARKUP)


def test_a_hub_is_paged_in_its_entry_and_in_the_taxonomy(page, tmp_path):
    edges = [edge("raiz", "HYPERNYM_OF", f"t{n:02}", 1 - n / 100) for n in range(60)]
    kb = store(KnowledgeBase(tmp_path), "hub", [*edges, edge("t00", "HYPERNYM_OF", MARKUP)])
    store(kb, "reference", [edge("raiz", "HYPERNYM_OF", "t59", 1.0)], "imported")
    with serving(kb) as client:
        page.goto(client.url + "term/pt/raiz")
        expect(page.locator(".edge .chip")).to_have_text(["hub"] * 10 + ["reference"])
        page.get_by_text("All 60").click()
        page.get_by_text("Next").click()
        expect(page.locator(".edge .word")).to_have_text([f"t{n}" for n in range(50, 60)])
        page.get_by_role("link", name="Taxonomy").click()
        page.wait_for_url("**/taxonomy")
        page.locator("summary", has_text="raiz").press("Enter")
        page.get_by_role("button", name="More").click()
        expect(page.locator("#tree .word")).to_have_count(61)  # Their arrival moves the focus.
        page.locator("summary", has_text="t00").press("Enter")
        expect(page.locator("#tree .word")).to_have_count(62)
        expect(page.get_by_text(MARKUP)).to_be_visible()


def test_the_chart_opens_into_its_triples(page, client):
    page.goto(client.url + "compare")
    page.get_by_role("link", name="C1").click()
    expect(page.locator("#triples .word")).to_have_text(["animal", "cão"])


def test_every_sparql_example_answers(page, client):
    page.goto(client.url + "sparql")
    examples = page.locator("[data-example]").all()
    for example, found in zip(
        examples, ["símbolo", "cauda", MARKUP, "wiki", "broader"], strict=True
    ):
        example.click()
        expect(page.locator("#results")).to_contain_text(found)
    page.get_by_label("Query").fill("SELECT")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#results")).to_contain_text("not valid SPARQL")


def test_no_page_is_wider_than_a_phone(page, client):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("", "term/pt/cão", "search?q=c", "taxonomy", "compare?class=C4", "sparql", "api"):
        assert page.goto(client.url + path).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_judging_with_the_keys(page, tmp_path):
    kb = fill(KnowledgeBase(tmp_path))
    with serving(kb, review=True) as client:
        page.goto(f"{client.url}review#token={client.token}")
        page.get_by_label("Your name").fill("test")
        page.keyboard.press("Enter")
        shown = []
        for key, place in (("0", 1), ("ArrowLeft", 2), ("3", 1), ("2", 2)):
            expect(page.get_by_role("status")).to_contain_text(f"{place} of")
            shown.append(page.locator("#object").text_content())
            page.keyboard.press(key)
        expect(page.get_by_role("status")).to_contain_text("3 of")
    judged = Judgements(kb.folder).all().select("object", "label", "reviewer")
    assert set(judged.rows()) == {(shown[0], 3, "test"), (shown[1], 2, "test")}
