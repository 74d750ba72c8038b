"""What slow uploads, large photos, many brands, a dead worker and a full disk cost a shop.

    python -m benchmarks.server_limits [--checkout FOLDER]

`--checkout` measures another version. The figure behind the proxy needs Caddy.
"""

import argparse
import inspect
import socket
import statistics
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from PIL import Image

from benchmarks.limit_files import write_apart
from benchmarks.measuring import print_table
from tests.installation import MANAGE, Installation
from tests.proxy import Caddy
from tests.services import HOST

UPLOADS, BYTES_A_SECOND, SECONDS_TO_GIVE_UP = 100, 20_000, 20


@contextmanager
def slow_uploads(port: int) -> Iterator[None]:
    head = (
        f"POST /account/login/ HTTP/1.1\r\nHost: {HOST}:{port}\r\nCookie: csrftoken={'a' * 32}\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 10000000\r\n\r\n"
        '--b\r\nContent-Disposition: form-data; name="photo"; filename="a.jpg"\r\n\r\n'
    )
    finished = threading.Event()
    with ExitStack() as stack:
        uploads = [
            stack.enter_context(socket.create_connection((HOST, port))) for _ in range(UPLOADS)
        ]

        def trickle() -> None:
            for upload in uploads:
                upload.sendall(head.encode())
            while not finished.wait(0.1):
                for upload in uploads:
                    with suppress(BlockingIOError):
                        upload.send(bytes(BYTES_A_SECOND // 10), socket.MSG_DONTWAIT)

        sender = threading.Thread(target=trickle)
        sender.start()
        stack.callback(sender.join)
        stack.callback(finished.set)
        time.sleep(2)
        yield


def page_time(port: int) -> str:
    times = []
    for _ in range(30):
        start = time.perf_counter()
        try:
            page = f"http://{HOST}:{port}/account/login/"
            urllib.request.urlopen(page, timeout=SECONDS_TO_GIVE_UP).close()
        except TimeoutError:
            return f"no answer in {SECONDS_TO_GIVE_UP} s"
        times.append(time.perf_counter() - start)
    return f"{1000 * statistics.median(times):.0f} ms"


def page_times(shop: Installation) -> dict[str, str]:
    with shop.serving("run", "web"), Caddy(f"{HOST}:{shop.port}") as caddy:
        figures = {"A page, median": page_time(shop.port)}
        for where, port in (("", shop.port), (", behind Caddy", caddy.port)):
            with slow_uploads(port):
                figures[f"The same during 100 uploads at 20 kB/s{where}"] = page_time(port)
    return figures


def in_shop(shop: Installation, function: Callable[..., object], *arguments: str) -> str:
    """Run one of the functions below in the shop's own process, and so on its own code."""
    return shop.python(f"{inspect.getsource(function)}\nprint({function.__name__}(*{arguments}))")


def decode_three(path: str, sender: str) -> str:
    import resource
    from concurrent.futures import ThreadPoolExecutor
    from pathlib import Path

    from django.core.files.uploadedfile import SimpleUploadedFile

    from catalog.photos import open_photo
    from stylist.storefront.photo_form import PhotoForm

    def decode(_: int) -> bool:
        upload = SimpleUploadedFile("photo", Path(path).read_bytes())
        if sender == "staff":
            return bool(open_photo(upload))
        return PhotoForm({}, {"photo": upload}).is_valid()

    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    taken = sum(ThreadPoolExecutor(3).map(decode, range(3)))
    growth = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return f"{growth // 1024:,} MB, {taken} taken"


def settings_size() -> str:
    from django.test import Client

    from catalog.models import Garment
    from tests.factories import make_shopper

    Garment.objects.bulk_create(
        Garment(sku=n, import_key=n, status="published", item="Top", brand=f"Atelier Number {n}")
        for n in map(str, range(20_000))
    )
    client = Client(SERVER_NAME="localhost")
    client.force_login(make_shopper().user)
    return f"{len(client.get('/you/settings/').content) // 1000:,} kB"


def messages_waiting() -> int:
    from django.conf import settings

    from stylist.celery import app

    for name, entry in settings.CELERY_BEAT_SCHEDULE.items():
        for _ in range(600 // entry["schedule"]):
            app.send_task(name, **entry["options"])
    return len(list((settings.DATA_DIR / "broker").glob("*.msg")))


def files_left_by_discarding(folder: str) -> int:
    from pathlib import Path

    from django.conf import settings

    from catalog import tasks
    from catalog.batches.publish import discard_batch
    from tests.uploading import photo_bytes, stage, write

    for number in range(10):
        write(Path(folder, f"{number}.png"), photo_bytes((number, 0, 0)))
    discard_batch(batch=stage(Path(folder)))
    tasks.clear()
    return len(list((settings.DATA_DIR / "media").rglob("*-*.*")))


def bytes_left_by_a_failed_write() -> int:
    import contextlib
    import resource

    from django.core.files.base import ContentFile
    from django.core.files.storage import default_storage

    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    with contextlib.suppress(OSError):
        default_storage.save("thumbnail", ContentFile(bytes(10_000)))
    return default_storage.size("thumbnail") if default_storage.exists("thumbnail") else 0


def write_clear_png(path: Path, megapixels: int) -> None:
    side = int((megapixels * 10**6) ** 0.5)
    Image.new("RGBA", (side, side), (200, 30, 30, 128)).save(path, "PNG", compress_level=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkout", type=Path, default=MANAGE.parent)
    with tempfile.TemporaryDirectory() as folder:
        shop, png = Installation(Path(folder, "shop")), Path(folder, "clear.png")
        shop.program = parser.parse_args().checkout / "manage.py"
        shop.run("migrate")
        figures = page_times(shop)
        for megapixels, senders in ((119, ("shoppers", "staff")), (25, ("shoppers",))):
            write_apart(partial(write_clear_png, megapixels=megapixels), png)
            for sender in senders:
                name = f"Three clear PNGs of {megapixels} megapixels at once, from {sender}"
                figures[name] = in_shop(shop, decode_three, str(png), sender)
        figures |= {
            "Messages waiting after ten minutes without workers": in_shop(shop, messages_waiting),
            "Files left by ten discarded photos": in_shop(
                shop, files_left_by_discarding, f"{folder}/photos"
            ),
            "Bytes left by a write that found no room": in_shop(shop, bytes_left_by_a_failed_write),
            "Settings with 20,000 brands": in_shop(shop, settings_size),
        }
    print_table([{"Case": name, "Figure": figure} for name, figure in figures.items()])


if __name__ == "__main__":
    main()
