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
    made_at, whole = shop.python(f"print(Outbox.current().backed_up_at); {CHECK}").splitlines()
    assert (made_at[:16], whole) == ("2027-01-02 13:16", "Whole.")


def test_its_database_is_migrated_in_place(shop):
    with zipfile.ZipFile(FOLDER / "data-folder.zip") as archive:
        archive.extractall(shop.folder)
    if url := shop.env.get("DATABASE_URL"):
        with psycopg.connect(url) as connection:
            connection.execute((shop.folder / "postgres.sql").read_bytes())
    shop.run("migrate")
    assert shop.python(CHECK) == "Whole."


def test_its_database_is_not_migrated_with_no_key_or_another(tmp_path):
    with zipfile.ZipFile(FOLDER / "data-folder.zip") as archive:
        archive.extractall(tmp_path)
    (tmp_path / "secret.key").unlink()
    for key in ("", "another"):
        with pytest.raises(RuntimeError, match="signing key that is missing"):
            Installation(tmp_path, SECRET_KEY=key).run("migrate")
