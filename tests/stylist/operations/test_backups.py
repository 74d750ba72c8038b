import json
import shutil
import signal
import subprocess
import zipfile

import pytest

from tests.installation import Installation
from tests.s3 import S3
from tests.services import Postgres, Smtp

pytestmark = pytest.mark.stack

FILL = """
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from benchmarks.synthetic import build_shop
build_shop(garments=120, shoppers=15)
Shop(pk=1, name="Naïve & “Quoted”\\ttab", logo=bytes(range(256))).save()
Garment.objects.filter(pk=1).update(description="back\\\\slash\\nnew line", price="19.99")
storages["private"].save("own/photo.jpg", ContentFile(b"mine"))
"""
# Every row of every table, as Django's own serialiser sees it.
DUMP = """
from django.apps import apps
from django.core import serializers
for model in apps.get_models():
    if model is not Outbox:
        rows = serializers.serialize("python", model._base_manager.all())
        print(*sorted(json.dumps(row, sort_keys=True, default=str) for row in rows), sep="\\n")
"""
FALLBACKS = "from django.conf import settings; print(settings.SECRET_KEY_FALLBACKS)"
# Dies at the commit that first fills the shop, just before it or just `after`.
KILLED_RESTORE = """
import os
from django.core.management import call_command
from django.db import connection
commit = connection.commit
def die_if_full():
    if "accounts_user" in connection.introspection.table_names() and User.objects.exists():
        if {after}:
            commit()
        os.kill(os.getpid(), 9)
    commit()
connection.commit = die_if_full
call_command("restore", *{arguments})
"""
LEAVE = """
from stylist.customers.consent import withdraw_consent
from stylist.customers.membership import delete_account
first, second = User.objects.all()[:2]
print(first.email, second.email)
withdraw_consent(user=first, origin="mail")
delete_account(user=second)
"""
USE_FILES = """
from django.conf import settings
from django.test import Client
from catalog.batches.start import start_upload
from catalog.photos.storage import photo_url
from stylist.celery import app
from tests.uploading import garment_row, photo_bytes, table_text, write, zip_bytes
app.conf.task_always_eager = True
table = table_text(garment_row("NEW", image="new.png"))
file = write(settings.DATA_DIR / "new.zip", zip_bytes({"new.csv": table, "new.png": photo_bytes()}))
start_upload(files={"new.zip": file}, shop_address="")
for digest in (Garment.objects.get(sku="NEW").cover, "0" * 32):
    print(Client(SERVER_NAME="localhost").get(photo_url(digest, "card")).status_code)
"""


def tables(shop):
    return shop.python(f"import json\n{DUMP}").splitlines()


def files(shop):
    paths = [*shop.folder.glob("media/**/*.*"), *shop.folder.glob("private/**/*.*")]
    return {
        p.relative_to(shop.folder): p.read_bytes() for p in [*paths, shop.folder / "secret.key"]
    }


def new_users_id(shop):
    """It must not be one that a link in mail sent after the backup could name."""
    return int(shop.python("print(User.objects.create(email='new@example.com').pk)"))


@pytest.fixture(scope="module")
def smtp():
    with Smtp() as server:
        yield server


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    shop = Installation(tmp_path_factory.mktemp("original"), SECRET_KEY_FALLBACKS="an earlier key")
    shop.run("migrate")
    shop.python(FILL)
    shop.run("backup", shop.folder / "shop.zip")
    return shop


def restore_and_die(shop, *arguments, after):
    code = KILLED_RESTORE.format(arguments=list(map(str, arguments)), after=after)
    command = shop.command("shell", "--command", code)
    assert subprocess.run(command, env=shop.env).returncode == -signal.SIGKILL


def test_a_shop_moves_to_postgresql_and_s3_and_back_whole(original, tmp_path):
    with Postgres() as database, S3() as bucket:
        moved = Installation(tmp_path / "moved", DATABASE_URL=database.url, **bucket.settings)
        restore_and_die(moved, original.folder / "shop.zip", after=False)
        moved.run("restore", original.folder / "shop.zip")
        assert tables(moved) == tables(original)
        assert bucket.names() == {str(path) for path in files(original)} - {"secret.key"}
        moved.run("backup", tmp_path / "moved.zip")
        assert new_users_id(moved) > 10**6
        assert moved.python(USE_FILES).split() == ["200", "404"]
        assert not (moved.folder / "media").exists()

    back = Installation(tmp_path / "back")
    back.run("migrate")
    back.run("restore", tmp_path / "moved.zip")
    assert tables(back) == tables(original)
    assert files(back) == files(original)
    assert new_users_id(back) > 10**6
    assert len(files(back)) > 5
    assert back.python(FALLBACKS) == "['an earlier key']"
    for private in (tmp_path / "moved.zip", *back.folder.glob("*.key*")):
        assert private.stat().st_mode & 0o077 == 0


def test_a_backup_from_an_earlier_schema_is_migrated(original, tmp_path):
    earlier = tmp_path / "earlier.zip"
    with (
        zipfile.ZipFile(original.folder / "shop.zip") as source,
        zipfile.ZipFile(earlier, "w") as target,
    ):
        manifest = json.loads(source.read("stylist-backup.json"))
        manifest["migrations"] = [m for m in manifest["migrations"] if m[0] != "operations"]
        target.writestr("stylist-backup.json", json.dumps(manifest))
        for name in source.namelist():
            if "/" in name and "operations_" not in name:
                target.writestr(name, source.read(name))
    shop = Installation(tmp_path / "shop")
    shop.run("restore", earlier)
    assert shop.python("print(Garment.objects.count(), Heartbeat.objects.count())") == "120 0"


def test_a_shop_with_data_is_never_overwritten(original):
    with pytest.raises(RuntimeError, match="already has accounts"):
        original.run("restore", original.folder / "shop.zip")


def test_another_signing_key_is_refused(original, tmp_path):
    with pytest.raises(RuntimeError, match="SECRET_KEY differs"):
        Installation(tmp_path, SECRET_KEY="another").run("restore", original.folder / "shop.zip")


def test_a_cut_off_backup_is_refused(original, tmp_path):
    (tmp_path / "cut.zip").write_bytes((original.folder / "shop.zip").read_bytes()[:5000])
    with pytest.raises(RuntimeError, match="damaged"):
        Installation(tmp_path / "shop").run("restore", tmp_path / "cut.zip")


def test_a_restore_killed_at_its_commit_has_held_mail_and_repeated_opt_outs(
    original, tmp_path, smtp
):
    old = Installation(tmp_path / "old", SECRET_KEY_FALLBACKS="an earlier key")
    shutil.copytree(original.folder, old.folder)
    left = old.python(LEAVE).split()
    shop = Installation(tmp_path / "new", EMAIL_URL=smtp.url)
    file = old.folder / "opt-outs.jsonl"
    restore_and_die(shop, original.folder / "shop.zip", "--opt-outs", file, after=True)
    with pytest.raises(RuntimeError, match="on hold"):
        shop.run("send_weekly")
    assert not smtp.received
    shop.python("Outbox.change(held=False, restored_at=None)")
    shop.run("send_weekly")
    assert len(smtp.received) == 13
    assert not set(left) & set(smtp.recipients)
