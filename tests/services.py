"""Throwaway PostgreSQL, Redis and SMTP servers on free loopback ports.

Each is a context manager with a `url`, and can be stopped and started again on the same port.
`python -m tests.services COMMAND...` runs a command with DATABASE_URL and REDIS_URL set.
"""

import asyncio
import email.policy
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pytest
import redis
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

HOST = "127.0.0.1"


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def find_program(name):
    """Look on PATH, then where Debian keeps PostgreSQL's server programs."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *map(str, debian)]))


def require_program(name):
    """Return the program's path. Without it the test is skipped, or fails when CI=true."""
    if path := find_program(name):
        return path
    return do_without(name)


def do_without(name):
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return give_up(f"{name} is not installed")


def wait_until(condition, *, timeout=60, what="the condition"):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}")
        time.sleep(0.05)
    return result


class Service:
    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def restart(self):
        self.stop()
        self.start()


class ServerProcess(Service):
    """A server program that keeps its files in a temporary folder."""

    stop_signal = signal.SIGTERM
    user = None

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="stylist-"))
        self.process = None

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=log, stderr=log
            )
        wait_until(lambda: self.process.poll() is not None or self.answers(), what=self.url)
        if self.process.poll() is not None:
            raise RuntimeError((self.folder / "log").read_text())

    def answers(self):
        try:
            with socket.create_connection((HOST, self.port)):
                return True
        except ConnectionError:
            return False

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None


class Postgres(ServerProcess):
    stop_signal = signal.SIGINT  # "Fast" shutdown: clients are cut off, not waited for.

    def __init__(self, *, durable=False):
        """Tests skip waiting for the disk; benchmarks ask for PostgreSQL's `durable` defaults."""
        initdb = require_program("initdb")
        self.program = require_program("postgres")
        super().__init__()
        self.durable = durable
        self.url = f"postgres://stylist@{HOST}:{self.port}/postgres"
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.user = "postgres"
            shutil.chown(self.folder, self.user)
        subprocess.run(
            [initdb, "data", "--username=stylist", "--auth=trust", "--encoding=UTF8",
             "--locale=C.UTF-8", "--no-sync"],
            cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL,
        )  # fmt: skip

    def command(self):
        address = ["-h", HOST, "-p", str(self.port), "-k", ""]
        return [self.program, "-D", "data", *address, *([] if self.durable else ["-F"])]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True

    def create_database(self, name):
        """Make an empty database and return its URL."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{name}"')
        return f"{self.url.rpartition('/')[0]}/{name}"


class Redis(ServerProcess):
    """Saves nothing, so a restart loses every queued task."""

    def __init__(self):
        self.program = require_program("redis-server")
        super().__init__()
        self.url = f"redis://{HOST}:{self.port}/0"

    def command(self):
        return [self.program, "--bind", HOST, "--port", str(self.port), "--save", ""]

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


@dataclass
class Received:
    recipient: str
    raw: bytes

    @property
    def message(self):
        return email.message_from_bytes(self.raw, policy=email.policy.default)

    def body(self, subtype="plain"):
        return self.message.get_body([subtype]).get_content()


class Smtp(Service):
    """Records what it accepts in `received`, and misbehaves on request.

    `refusals` maps an address to the answer that its RCPT gets. Each entry of `faults` spoils
    one message: an answer such as "451 Try later", or "drop" or "stall", which keep the message
    and never say so. Further keywords are aiosmtpd's.
    """

    def __init__(self, *, password=None, **options):
        self.options = options
        self.port = free_port()
        self.password = password
        login = f"shop:{password}@" if password else ""
        self.url = f"smtp://{login}{HOST}:{self.port}"
        self.received = []
        self.refusals = {}
        self.faults = deque()
        self.extensions = []
        self.delay = 0
        self.connections = 0
        self.controller = None

    def start(self):
        self.controller = Controller(
            self,
            hostname=HOST,
            port=self.port,
            server_hostname="localhost",
            ready_timeout=30,
            authenticator=self.authenticate,
            auth_require_tls=False,
            **self.options,
        )
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
            self.controller = None

    @property
    def recipients(self):
        return [mail.recipient for mail in self.received]

    def sent_to(self, address):
        return [mail for mail in self.received if mail.recipient == address]

    def authenticate(self, server, session, envelope, mechanism, login):
        return AuthResult(success=login.password.decode() == self.password, handled=False)

    async def handle_EHLO(self, server, session, envelope, hostname, answers):
        self.connections += 1
        session.host_name = hostname
        return [answers[0], *(f"250-{name}" for name in self.extensions), *answers[1:]]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        fault = self.faults.popleft() if self.faults else None
        if fault not in (None, "drop", "stall"):
            return fault
        self.received += [Received(to, envelope.original_content) for to in envelope.rcpt_tos]
        if fault == "drop":
            server.transport.abort()
        await asyncio.sleep(3600 if fault == "stall" else self.delay)
        return "250 OK"


def run_with_services(command):
    if missing := [name for name in ("initdb", "redis-server") if not find_program(name)]:
        sys.exit(f"Not installed: {', '.join(missing)}")
    with Postgres() as database, Redis() as broker:
        urls = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        return subprocess.call(command, env=os.environ | urls)


if __name__ == "__main__":
    sys.exit(run_with_services(sys.argv[1:]) if sys.argv[1:] else __doc__)
