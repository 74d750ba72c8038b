"""Run all of a shop's processes on one machine, and stop them together."""

import contextlib
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable

from stylist.cli import command_line
from stylist.operations.processes import PROCESSES

logger = logging.getLogger(__name__)

SECONDS_TO_STOP = 10
SECONDS_BEFORE_RESTART = 2


def check_address(host: str, port: int) -> None:
    """Raise OSError if the web server could not listen there."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    socket.create_server((host, port), family=family).close()


def supervise(*, host: str, port: int, on_ready: Callable[[], None]) -> None:
    """Keep every process running until Ctrl-C or SIGTERM."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())

    def start(name: str) -> "subprocess.Popen[bytes]":
        arguments = ["run", name, f"--host={host}", f"--port={port}", "--supervised"]
        return subprocess.Popen(
            command_line(*arguments), stdin=subprocess.PIPE, preexec_fn=_ignore_ctrl_c
        )

    children = {name: start(name) for name in PROCESSES}
    ready = False
    try:
        while not stopping.wait(SECONDS_BEFORE_RESTART if ready else 0.2):
            if not ready and _is_listening(host, port):
                ready = True
                on_ready()
            for name, child in children.items():
                if child.poll() is None or stopping.is_set():
                    continue
                if not ready:
                    raise ChildProcessError(f"The {name} process could not start.")
                logger.error(
                    "The %s process exited with %s; restarting it.", name, child.returncode
                )
                children[name] = start(name)
    finally:
        _stop(list(children.values()))


def stop_with_supervisor() -> None:
    """In a child: stop when the supervisor's end of standard input closes, however it died."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def _ignore_ctrl_c() -> None:
    """A terminal sends it to every process, and a second signal would break off a shutdown."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


def _stop(children: "list[subprocess.Popen[bytes]]") -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + SECONDS_TO_STOP
    for child in children:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(max(0, deadline - time.monotonic()))
        child.kill()  # Its job is a row, and the next start takes it up again.
        child.wait()
