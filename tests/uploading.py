"""Files to import, and a web server on loopback to fetch them from."""

import csv
import io
import threading
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

from catalog.attributes import ATTRIBUTES
from catalog.batches.read import read_batch
from catalog.batches.start import start_claimed
from catalog.models import Batch


def photo_bytes(colour="red", *, size=(30, 40), format="PNG", mode="RGB", **options):
    file = io.BytesIO()
    Image.new(mode, size, colour).save(file, format, **options)
    return file.getvalue()


def table_text(*rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def garment_row(sku, **cells):
    """A row in the template's columns."""
    row = {"sku": sku, "name": f"Piece {sku}", "price": "40", "link": f"https://shop.example/{sku}"}
    return row | dict.fromkeys(ATTRIBUTES, "") | {"gender": "Female", "item": "Top"} | cells


def zip_bytes(files, compression=zipfile.ZIP_DEFLATED):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", compression) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def stage(path, *, listener=None, **fields):
    """Read a path as far as the review."""
    batch = start_claimed(name=path.name, origin=Batch.Origin.COMMAND, location=str(path), **fields)
    read_batch(batch=batch, listener=listener)
    return batch


class Site(ThreadingHTTPServer):
    """`pages` maps a path to its content, or to a function that answers through the handler."""

    def __init__(self, handler=None):
        super().__init__(("127.0.0.1", 0), handler or PageHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.hits = Counter()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in these tests."""


class PageHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.hits[self.path] += 1
        page = self.server.pages.get(self.path)
        if callable(page):
            page(self)
        elif page is None:
            self.answer(404)
        else:
            self.answer(200, page.encode() if isinstance(page, str) else page)

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
