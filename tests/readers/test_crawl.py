import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from ontokb.core.errors import OntokbError
from ontokb.readers import site as site_module
from ontokb.readers.crawler import crawl


def page(text, *links, head=""):
    menu = "".join(f'<a href="{link}">menu</a>' for link in links)
    return 200, {}, f"<html><head>{head}</head><nav>{menu}</nav><p>{text}</p></html>"


@pytest.fixture
def serve(monkeypatch):
    """Start a loopback site. A list of answers is given in turn, and its last from then on."""
    monkeypatch.setenv("no_proxy", "*")
    servers = []

    def start(pages):
        asked = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                asked.append(self.path)
                answer = pages.get(self.path, (404, {}, ""))
                if isinstance(answer, list):
                    answer = answer.pop(0) if len(answer) > 1 else answer[0]
                status, headers, body = answer
                self.send_response(status)
                for header in ({"Content-Type": "text/html"} | headers).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *arguments):
                pass

        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", asked=asked)

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def waits(monkeypatch):
    """The pauses asked for, on a clock that only they move."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept))
    monkeypatch.setattr(site_module, "time", clock)
    return slept


@pytest.fixture
def out(tmp_path):
    return tmp_path / "site.jsonl"


def saved(out, site):
    pages = map(json.loads, out.read_text("utf-8").splitlines())
    return [(page["id"].removeprefix(site.url), page["text"]) for page in pages]


def test_it_stays_on_the_site_and_obeys_robots(serve, out):
    other = serve({"/": page("Fora.")})
    links = ["a#top", "./x/../a", "/away", "/moved", "/sneak", "/private/b", "/hidden", "/gone"]
    site = serve(
        {
            "/robots.txt": (200, {}, "User-agent: *\nDisallow: /priv*/"),
            "/": page("Início.", *links, other.url, "mailto:a@b.pt", "/foto.jpg"),
            "/a": page("Página A.", "/"),
            "/away": (302, {"Location": other.url}, ""),
            "/moved": (301, {"Location": "/c%C3%A3o"}, ""),
            "/c%C3%A3o": page("O cão."),
            "/sneak": (302, {"Location": "/private/c"}, ""),
            "/hidden": page(
                "Oculta.", "/z", head='<meta name="ROBOTS" content="noindex,nofollow">'
            ),
        }
    )
    done = crawl(site.url, out, delay=0)
    assert saved(out, site) == [("/", "Início."), ("/a", "Página A."), ("/c%C3%A3o", "O cão.")]
    assert other.asked == []
    assert len(site.asked) == len(set(site.asked)) == 9
    assert (done.pages, done.forbidden, done.waiting, len(done.failed)) == (3, 2, 0, 2)


def test_it_resumes_even_after_a_kill(serve, out):
    site = serve({"/": page("Zero.", "1", "2"), "/1": page("Um."), "/2": page("Dois.")})
    assert crawl(site.url, out, max_pages=2, delay=0).waiting == 1
    with out.open("a") as file:
        file.write('{"id": "cut')
    site.asked.clear()
    crawl(site.url, out, delay=0)
    assert site.asked == ["/robots.txt", "/2"]
    assert saved(out, site) == [("/", "Zero."), ("/1", "Um."), ("/2", "Dois.")]


def test_it_waits_and_backs_off(serve, out, waits):
    busy = [(429, {"Retry-After": "40"}, ""), (503, {}, ""), page("Enfim.")]
    site = serve({"/robots.txt": (200, {}, "User-agent: *\nCrawl-delay: 3"), "/": busy})
    assert crawl(site.url, out).pages == 1
    assert [wait for wait in waits if wait] == [3, 40, 12]


def test_a_site_that_stays_busy_is_left_for_later(serve, out, waits):
    site = serve({"/": page("Zero.", "1"), "/1": [*[(503, {}, "")] * 5, page("Um.")]})
    with pytest.raises(OntokbError, match="busy"):
        crawl(site.url, out)
    assert crawl(site.url, out).pages == 2


def test_unreadable_rules_allow_nothing(serve, out):
    site = serve({"/robots.txt": (500, {}, ""), "/": page("Zero.")})
    with pytest.raises(OntokbError, match="rules"):
        crawl(site.url, out, delay=0)
    assert site.asked == ["/robots.txt"]


def test_it_writes_to_no_file_but_its_own(serve, out):
    site = serve({"/": page("Zero.")})
    out.write_text("mine")
    with pytest.raises(OntokbError, match="not from a crawl"):
        crawl(site.url, out)
    assert out.read_text() == "mine"


def test_a_password_is_refused_and_not_repeated(serve, out):
    site = serve({})
    with pytest.raises(OntokbError, match="no user name") as refusal:
        crawl(site.url.replace("//", "//ana:segredo@"), out)
    assert "segredo" not in str(refusal.value)


def test_the_command_saves_a_corpus_that_is_read(serve, ontokb, read):
    site = serve({"/": page("O cão é um mamífero.", "1")})
    done = ontokb("crawl", site.url, "--max-pages", 1, "--delay", 0, "--out", "a.jsonl")
    assert "not yet visited: 1" in done.stderr
    assert [d[:2] for d in read("a.jsonl")] == [(site.url + "/", "O cão é um mamífero.")]
