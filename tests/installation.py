"""A shop of its own in a folder, run as an operator runs it: by commands, in other processes."""

import contextlib
import os
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

from tests.services import HOST, free_port, wait_until

MANAGE = Path(__file__).parent.parent / "manage.py"
OUR_SETTINGS = ("STYLIST_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "SECRET_KEY")


class Installation:
    program = MANAGE

    def __init__(self, folder, **settings):
        """Keywords are environment variables. Vision is off unless STYLIST_VISION="on"."""
        self.folder = Path(folder)
        self.port = free_port()
        self.url = f"http://{HOST}:{self.port}"
        self.env = {
            **{
                name: value
                for name, value in os.environ.items()
                if not name.startswith(OUR_SETTINGS)
            },
            "STYLIST_DATA_DIR": str(folder),
            "STYLIST_URL": self.url,
            "STYLIST_VISION": "off",
            **settings,
        }

    def command(self, *args):
        return [sys.executable, str(self.program), *map(str, args)]

    def run(self, *args, input=""):
        """Run a command and return its standard output."""
        done = subprocess.run(
            self.command(*args), env=self.env, input=input, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{args[0]} failed:\n{done.stderr}")
        return done.stdout

    def python(self, code):
        """Run code against this shop, with its models imported, and return what it prints."""
        return self.run("shell", "--verbosity=0", "--command", code).strip()

    def answers(self):
        try:
            request = urllib.request.Request(f"{self.url}/static/stylist.css")
            request.add_header("X-Forwarded-Proto", "https")  # Or an HTTPS shop would redirect.
            urllib.request.urlopen(request, timeout=5).close()
        except OSError:
            return False
        return True

    @contextlib.contextmanager
    def serving(self, command="serve", *args, **options):
        """Run `serve` until the block ends, then press Ctrl-C."""
        process = subprocess.Popen(
            self.command(command, *args, "--port", self.port),
            env=self.env,
            process_group=0,
            **options,
        )
        try:
            wait_until(
                lambda: process.poll() is not None or self.answers(), timeout=180, what=command
            )
            if process.poll() is not None:
                raise RuntimeError(f"{command} exited with {process.returncode}")
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
            process.wait(60)
