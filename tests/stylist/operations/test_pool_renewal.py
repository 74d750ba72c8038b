import contextlib
import subprocess

import psutil
import pytest

from tests.installation import Installation
from tests.services import Redis, wait_until

WORKER = """
import pathlib, os
from celery.signals import worker_ready
from stylist.celery import app
from stylist.operations import pool_renewal, processes

pool_renewal.MOST_IDLE_BYTES, pool_renewal.QUIET_SECONDS = 0, 1

@app.task(name="sign")
def sign():
    pathlib.Path(os.environ["STYLIST_DATA_DIR"], f"signed-{os.getpid()}").touch()
    sign.apply_async(queue="vision")

worker_ready.connect(lambda **_: sign.apply_async(queue="vision"), weak=False)
processes.run_process("vision", host="", port=0)
"""


@pytest.mark.stack
@pytest.mark.parametrize("broker", ["files", "redis"])
def test_a_process_that_has_grown_is_replaced_and_the_work_goes_on(tmp_path, broker):
    with contextlib.ExitStack() as stack:
        settings = {"REDIS_URL": stack.enter_context(Redis()).url} if broker == "redis" else {}
        shop = Installation(tmp_path, **settings)
        command = shop.command("shell", "--no-imports", "--command", WORKER)
        worker = subprocess.Popen(command, env=shop.env, stderr=subprocess.PIPE, text=True)
        try:
            wait_until(lambda: len(list(tmp_path.glob("signed-*"))) > 1, what="a second process")
            assert len(psutil.Process(worker.pid).children()) <= 1
        finally:
            worker.terminate()
            said = worker.communicate()[1]
    assert "ERROR" not in said
