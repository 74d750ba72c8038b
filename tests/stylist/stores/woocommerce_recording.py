"""A WooCommerce store's replies, recorded from a real one and played back.

To record them anew, run the tests that use this with WOOCOMMERCE_URL, WOOCOMMERCE_KEY and
WOOCOMMERCE_SECRET set for an empty, throwaway store that can reach this machine's loopback.
"""

import json
import os
import time
from pathlib import Path
from urllib.parse import urlencode

import requests

from tests.stylist.stores.stand_in import StandIn

RECORDING = Path(__file__).with_name("woocommerce_replies.json")
PLACEHOLDER = "https://shop.example"
KEPT_HEADERS = ("Date", "X-WP-Total", "X-WP-TotalPages")


class RecordedWooCommerce(StandIn):
    """Each `change` to the store begins a scene, in which a request always has the same reply."""

    def __init__(self):
        super().__init__()
        self.real = os.environ.get("WOOCOMMERCE_URL")
        self.replies = {} if self.real else json.loads(RECORDING.read_text())
        self.unrecorded = []
        self._scene, self._is_settled = 0, True

    def change(self, method, route, body=None, **params):
        """Do as a merchant or a buyer would. Gives the id of what was made."""
        self._scene += 1
        reply = self._reply(method, f"/wp-json/wc/v3/{route}", params | {"_fields": "id"}, body)
        assert reply["status"] < 300, reply
        self._is_settled = False
        return reply["body"].get("id")

    def read(self, route, **params):
        return self._reply("GET", f"/wp-json/wc/v3/{route}", params, None)["body"]

    def answer(self, call):
        if not call.path.startswith("/wp-json/"):  # a webhook
            return 200, b"", {}
        if self.real and not self._is_settled:
            time.sleep(4)  # so that no later run takes these changes for those of this very second
        self._is_settled = True
        reply = self._reply(call.method, call.path, call.query, call.body and json.loads(call.body))
        body = json.dumps(reply["body"]).replace(PLACEHOLDER, self.url)
        return reply["status"], body.encode(), reply["headers"]

    def save(self):
        if self.real:
            lines = (
                f"{json.dumps(key)}: {json.dumps(reply)}" for key, reply in self.replies.items()
            )
            RECORDING.write_text("{\n" + ",\n".join(lines) + "\n}\n")

    def _reply(self, method, path, query, body):
        # The times in `modified_after` differ from run to run.
        steady = {name: "" if name == "modified_after" else value for name, value in query.items()}
        key = f"{self._scene} {method} {path}?{urlencode(sorted(steady.items()), safe=',')}"
        if self.real and key not in self.replies:
            self.replies[key] = self._ask_real_store(method, path, query, body)
        if key not in self.replies:
            self.unrecorded.append(key)
        return self.replies[key]

    def _ask_real_store(self, method, path, query, body):
        response = requests.request(
            method,
            self.real + path,
            params=query,
            json=body or None,
            auth=(os.environ["WOOCOMMERCE_KEY"], os.environ["WOOCOMMERCE_SECRET"]),
            verify=os.environ.get("SSL_CERT_FILE", True),
        )
        text = (
            json.dumps(response.json())
            .replace(self.real, PLACEHOLDER)
            .replace(self.url, PLACEHOLDER)
        )
        headers = {
            name: response.headers[name] for name in KEPT_HEADERS if name in response.headers
        }
        return {"status": response.status_code, "headers": headers, "body": json.loads(text)}
