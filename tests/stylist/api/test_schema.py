"""schemathesis holds the running API to its own description."""

import subprocess
import sys

import pytest

from tests.stylist.api.calls import token

# Real values among the generated ones, so that the calls get past their look-ups.
CONFIG = """
request-timeout = 60
[dictionaries.skus]
values = ["Jumper0", "Jeans1-M", "shirt-2"]
[dictionaries.emails]
values = ["ada@example.com"]
[parameters]
"query.sku" = {{ dictionary = "skus", probability = 0.6 }}
"body.sku" = {{ dictionary = "skus", probability = 0.6 }}
"body.email" = {{ dictionary = "emails", probability = 0.6 }}
[auth.openapi.Key]
bearer = "{key}"
[auth.openapi.CustomerToken]
bearer = "{token}"
"""


@pytest.mark.stack
def test_every_call_keeps_to_the_description(live_server, customers, key, settings, tmp_path):
    settings.STYLIST_API_RATE = 10**6
    config = CONFIG.format(key=key, token=token("ada@example.com", lasts=3000))
    (tmp_path / "schemathesis.toml").write_text(config)
    options = "--seed=1 --max-examples=6 --checks=all --phases=coverage,fuzzing --no-color"
    command = [sys.executable, "-m", "schemathesis.cli", "run", *options.split()]
    schema = f"{live_server.url}/api/v1/openapi.json"
    done = subprocess.run([*command, schema], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 8" in done.stdout


def test_the_page_names_every_call_and_loads_nothing_from_elsewhere(client, db):
    page = client.get("/api/v1/docs").text
    assert all(path in page for path in client.get("/api/v1/openapi.json").json()["paths"])
    assert "//" not in page
