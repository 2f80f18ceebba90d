"""The real server, on a free loopback port."""

import threading
from contextlib import contextmanager

import httpx2

from ontokb.service.server import Server, Settings


@contextmanager
def serving(kb, **settings):
    """Yields a client, which also has the server's `url` and `token`."""
    server = Server(kb, Settings(port=0, **settings))
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        with httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as client:
            client.url, client.token = server.url, server.token
            yield client
    finally:
        server.stop()
        thread.join()
