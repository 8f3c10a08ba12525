"""The tests' own PostgreSQL server, on loopback. MATCHDESK_TEST_POSTGRES names the folder with initdb."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

PASSWORD = "a test password"


class Server:
    def __init__(self, programs):
        self.programs, self.folder = Path(programs), Path(tempfile.mkdtemp())
        self.account = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
        (self.folder / "password").write_text(PASSWORD)
        if self.account:
            shutil.chown(self.folder, self.account)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.run(
            "initdb", "-U", "owner", "-A", "scram-sha-256", "--pwfile", "password", "-E", "UTF8", "--no-sync"
        )
        self.control("start")

    def run(self, program, *args):
        command = [self.programs / program, "-D", self.folder / "data", *args]
        subprocess.run(command, check=True, user=self.account, cwd=self.folder, stdout=subprocess.DEVNULL)

    def control(self, action):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self.run("pg_ctl", action, "-w", "-m", "immediate", "-l", "log", "-o", options)

    def offer_tls(self):
        """Returns its self-signed certificate, which names 127.0.0.1 only."""
        command = (
            "openssl req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt -subj /CN=test"
        )
        names = "-addext", "subjectAltName=IP:127.0.0.1"
        data = self.folder / "data"
        subprocess.run(
            [*command.split(), *names], check=True, user=self.account, cwd=data, capture_output=True
        )
        self.sql("postgres", "ALTER SYSTEM SET ssl = on")
        self.control("restart")
        return data / "server.crt"

    def address(self, database, user="owner"):
        return f"postgresql://{user}@127.0.0.1:{self.port}/{database}"

    def sql(self, database, statement, user="owner"):
        import psycopg

        with psycopg.connect(self.address(database, user), password=PASSWORD, autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self):
        name = f"db_{uuid.uuid4().hex}"
        self.sql("postgres", f"CREATE DATABASE {name}")
        return name


@pytest.fixture(scope="session")
def server():
    if not (programs := os.environ.get("MATCHDESK_TEST_POSTGRES")):
        pytest.skip("MATCHDESK_TEST_POSTGRES is not set")
    started = Server(programs)
    yield started
    started.control("stop")
    shutil.rmtree(started.folder)
