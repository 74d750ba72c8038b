"""Caddy on loopback, with the shipped Caddyfile."""

import json
import os
import subprocess

from tests.installation import MANAGE
from tests.services import HOST, ServerProcess, require_program


class Caddy(ServerProcess):
    def __init__(self, upstream, **settings):
        self.program = require_program("caddy")
        super().__init__()
        self.url = f"http://{HOST}:{self.port}"
        env = os.environ | {"STYLIST_URL": self.url, "STYLIST_UPSTREAM": upstream} | settings
        adapt = [self.program, "adapt", "--config", MANAGE.parent / "deploy/Caddyfile"]
        config = json.loads(subprocess.check_output(adapt, env=env))
        config["admin"] = {"disabled": True, "config": {"persist": False}}
        config["storage"] = {"module": "file_system", "root": str(self.folder)}
        config["apps"]["http"]["servers"]["srv0"]["listen"] = [f"{HOST}:{self.port}"]
        (self.folder / "caddy.json").write_text(json.dumps(config))

    def command(self):
        return [self.program, "run", "--config", "caddy.json"]
