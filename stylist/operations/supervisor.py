"""Run all of a shop's processes on one machine, and stop them together.

They are forked from this one, and so share the memory of all the code that it has imported.
"""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from http.client import HTTPConnection
from importlib import import_module
from multiprocessing.process import BaseProcess

from setproctitle import setproctitle

from core.memory import give_back_free_memory
from stylist.celery import app
from stylist.operations.processes import PROCESSES, run_process

logger = logging.getLogger(__name__)

SECONDS_TO_STOP = 10
SECONDS_BEFORE_RESTART = 2
_SHARED_MODULES = (
    *("stylist.wsgi", "stylist.operations.web_server"),
    *("celery.bin.celery", "celery.apps.worker", "celery.apps.beat", "celery.worker.consumer"),
)
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def check_address(host: str, port: int) -> None:
    """Raise OSError if the web server could not listen there."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    socket.create_server((host, port), family=family).close()


def supervise(*, host: str, port: int, on_ready: Callable[[], None]) -> None:
    """Keep every process running until Ctrl-C or SIGTERM. No database connection may be open."""
    _import_what_they_share()
    stopping = threading.Event()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: stopping.set())

    def start(name: str) -> BaseProcess:
        child = multiprocessing.get_context("fork").Process(
            target=_run_child, args=(name, host, port, os.getpid())
        )
        child.start()
        return child

    children = {name: start(name) for name in PROCESSES}
    ready = False
    try:
        while not stopping.wait(SECONDS_BEFORE_RESTART if ready else 0.2):
            if not ready and _answers(host, port):
                ready = True
                on_ready()
            for name, child in children.items():
                if child.is_alive() or stopping.is_set():
                    continue
                if not ready:
                    raise ChildProcessError(f"The {name} process could not start.")
                logger.error("The %s process exited with %s; restarting it.", name, child.exitcode)
                children[name] = start(name)
    finally:
        _stop(list(children.values()))


def _import_what_they_share() -> None:
    for name in _SHARED_MODULES:
        import_module(name)
    app.loader.import_default_modules()  # the tasks
    gc.collect()
    give_back_free_memory()
    gc.freeze()  # Otherwise each process's collector would write to the pages that they share.


def _run_child(name: str, host: str, port: int, supervisor: int) -> None:
    # A terminal sends Ctrl-C to every process, and a second signal would break off a shutdown.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    setproctitle(f"stylist run {name}")
    threading.Thread(target=_stop_with, args=[supervisor], daemon=True).start()
    run_process(name, host=host, port=port)


def _stop_with(supervisor: int) -> None:
    """However it died."""
    while os.getppid() == supervisor:
        time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGTERM)


def _answers(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=1)
    try:
        connection.request("HEAD", "/static/stylist.css")
        connection.getresponse()
    except OSError:
        return False
    finally:
        connection.close()
    return True


def _stop(children: list[BaseProcess]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + SECONDS_TO_STOP
    for child in children:
        child.join(max(0, deadline - time.monotonic()))
        child.kill()  # Its job is a row, and the next start takes it up again.
        child.join()
