"""A throw-away Neo4j server. `python -m tests.support.neo4j_server` runs one until Ctrl-C."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import neo4j
from filelock import FileLock

from ontokb.core.resources import cache_folder

VERSION = "2026.10.2"
POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>ontokb</groupId><artifactId>test-server</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
  </dependency></dependencies>
</project>"""
SETTINGS = """server.default_listen_address=127.0.0.1
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
server.memory.pagecache.size=1g
server.directories.import=import
db.tx_log.preallocate=false
dbms.usage_report.enabled=false
dbms.security.allow_csv_import_from_file_urls=false
internal.dbms.cypher_ip_blocklist=0.0.0.0/0,::/0
"""


class NoServerError(Exception):
    pass


class Server(NamedTuple):
    uri: str
    auth: tuple[str, str]

    def __repr__(self):
        return f"Server({self.uri})"

    @property
    def env(self):
        """What points the command line at it."""
        user, password = self.auth
        return {"NEO4J_URI": self.uri, "NEO4J_USERNAME": user, "NEO4J_PASSWORD": password}

    def run(self, query, **parameters):
        """Run any statement, as another client would."""
        with (
            neo4j.GraphDatabase.driver(
                self.uri, auth=self.auth, notifications_min_severity="OFF"
            ) as driver,
            driver.session() as session,
        ):
            return session.run(query, parameters).data()

    def empty(self):
        self.run("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS")
        self.run("MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 20000 ROWS")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class MavenServer:
    """The Community server from Maven's jars, which can be killed and started again."""

    def __init__(self, home):
        if not (shutil.which("java") and shutil.which("mvn")):
            raise NoServerError(
                "no Neo4j: set ONTOKB_TEST_NEO4J_URI, start Docker, or install Java 25 and Maven"
            )
        self.home, port = Path(home), free_port()
        self.server = Server(f"bolt://127.0.0.1:{port}", ("neo4j", secrets.token_hex(8)))
        (self.home / "conf").mkdir(parents=True)
        (self.home / "conf" / "neo4j.conf").write_text(SETTINGS.format(port=port))
        self._java = ["java", "-Xmx2g", "-cp", str(_jars() / "*")]
        admin = ["org.neo4j.cli.AdminTool", "dbms", "set-initial-password", self.server.auth[1]]
        env = os.environ | {"NEO4J_HOME": str(home)}
        subprocess.run([*self._java, *admin], env=env, check=True, capture_output=True)

    def start(self):
        opens = [
            f"--add-opens=java.base/{p}=ALL-UNNAMED" for p in ("java.nio", "java.io", "sun.nio.ch")
        ]
        main = ["org.neo4j.server.Neo4jCommunity", "--console-mode"]
        folders = [f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}"]
        log = self.home / "console.log"
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                [*self._java, *opens, *main, *folders], stdout=output, stderr=output
            )
        deadline = time.monotonic() + 300
        while self._process.poll() is None and time.monotonic() < deadline:
            if b"Started." in log.read_bytes():
                return
            time.sleep(0.2)
        raise RuntimeError(f"Neo4j did not start:\n{log.read_text()[-2000:]}")

    def kill(self):
        self._process.kill()
        self._process.wait()


def _jars():
    folder = cache_folder() / f"neo4j-{VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "lib").exists():
            (folder / "pom.xml").write_text(POM)
            goal = [
                "dependency:copy-dependencies",
                "-DincludeScope=runtime",
                "-DoutputDirectory=new",
            ]
            subprocess.run([shutil.which("mvn"), "-B", "-q", *goal], cwd=folder, check=True)
            (folder / "new").rename(folder / "lib")
    return folder / "lib"


@contextmanager
def from_maven():
    with tempfile.TemporaryDirectory(prefix="ontokb-neo4j-") as home:
        maven = MavenServer(home)
        try:
            maven.start()
            yield maven
        finally:
            maven.kill()


def _has_docker():
    docker = shutil.which("docker")
    return docker and subprocess.run([docker, "info"], capture_output=True).returncode == 0


@contextmanager
def running():
    """The server that `ONTOKB_TEST_NEO4J_URI` names, else one in Docker, else one from Maven."""
    if uri := os.environ.get("ONTOKB_TEST_NEO4J_URI"):
        user = os.environ.get("ONTOKB_TEST_NEO4J_USERNAME", "neo4j")
        yield Server(uri, (user, os.environ.get("ONTOKB_TEST_NEO4J_PASSWORD", "")))
    elif _has_docker():
        from testcontainers.community.neo4j import Neo4jContainer

        password = secrets.token_hex(8)
        container = Neo4jContainer(f"neo4j:{VERSION}-community", password=password)
        container.with_env("NEO4J_server_memory_heap_max__size", "2g")
        with container.with_env("NEO4J_dbms_usage__report_enabled", "false"):
            yield Server(container.get_connection_url(), ("neo4j", password))
    else:
        with from_maven() as maven:
            yield maven.server


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), running() as server:
            print("# Neo4j is running. Ctrl-C stops it and deletes its data. In another terminal:")
            print("export", *(f"{name}={value}" for name, value in server.env.items()), flush=True)
            while True:
                time.sleep(3600)
    except NoServerError as error:
        raise SystemExit(str(error)) from None
