"""A small shop that release 0.1.0 stored must open, whole, in every later release.

`format-1/` was written by that release and is never regenerated. It holds a backup, the data
folder with a dump of the same shop on PostgreSQL, and two of the mails that the shop sent.
"""

import contextlib
import zipfile
from pathlib import Path

import psycopg
import pytest

from tests.installation import Installation
from tests.services import Postgres

pytestmark = pytest.mark.stack

FOLDER = Path(__file__).with_name("format-1")
CHECK = "from tests.released import format_1_shop; format_1_shop.check_everything()"


@pytest.fixture(params=["sqlite", "postgresql"])
def shop(request, tmp_path):
    with contextlib.ExitStack() as servers:
        database = {}
        if request.param == "postgresql":
            database["DATABASE_URL"] = servers.enter_context(Postgres()).url
        yield Installation(tmp_path, **database)


def test_its_backup_is_restored(shop):
    shop.run("migrate")  # An operator may well have started the new shop once.
    shop.run("restore", FOLDER / "backup.zip")
    assert shop.python(CHECK) == "Whole."


def test_its_database_is_migrated_in_place(shop):
    with zipfile.ZipFile(FOLDER / "data-folder.zip") as archive:
        archive.extractall(shop.folder)
    if url := shop.env.get("DATABASE_URL"):
        with psycopg.connect(url) as connection:
            connection.execute((shop.folder / "postgres.sql").read_bytes())
    shop.run("migrate")
    assert shop.python(CHECK) == "Whole."
