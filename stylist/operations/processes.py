"""The five processes of a shop. `serve` starts them all, and `run` starts one."""

import os

from core.memory import share_one_heap
from stylist.celery import app
from stylist.operations.heartbeats import keep_beating
from stylist.operations.pool_renewal import renew_pool_when_idle

WORKER_POOLS = {
    "account": ["--pool=threads", "--concurrency=4"],
    "bulk": ["--pool=prefork", "--concurrency=2"],
    "vision": ["--pool=prefork", "--concurrency=1"],
}
PROCESSES = ("web", *WORKER_POOLS, "beat")
# Shoppers' pages and sign-in codes get the processor before work that can wait.
NICENESS = {"bulk": 5, "vision": 15}


def run_process(name: str, *, host: str, port: int) -> None:
    """Become the named process, until it is told to stop."""
    os.nice(NICENESS.get(name, 0))
    share_one_heap()
    if name == "web":
        from stylist.operations.web_server import run_web_server

        run_web_server(host=host, port=port)
    elif name == "beat":
        app.start(["--quiet", "beat"])
    else:
        keep_beating(name)
        if "--pool=prefork" in WORKER_POOLS[name]:
            renew_pool_when_idle()
        lone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        queue = [f"--queues={name}", f"--hostname={name}@%h"]
        app.start(["--quiet", "worker", *queue, *WORKER_POOLS[name], *lone])
