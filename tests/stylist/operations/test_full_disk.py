"""Writes that find no room, under the system's own limit on the size of a file."""

import logging
import os
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from catalog.models import Batch
from catalog.vision.encoder import write_whole
from core.disk import DISK_FULL, is_disk_full, writing_whole
from stylist.customers.models import CustomerUpload
from stylist.logs import RedactingFormatter
from tests.uploading import garment_row, stage, table_text, write, zip_bytes

ROOM = 50_000


@contextmanager
def little_room():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("has_nameless_files", [True, False])
def test_a_failed_write_leaves_the_earlier_file_and_no_other(
    tmp_path, monkeypatch, has_nameless_files
):
    if not has_nameless_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    with writing_whole(tmp_path / "file") as file:
        file.write(b"earlier")
    with little_room(), pytest.raises(OSError), writing_whole(tmp_path / "file") as file:
        file.write(bytes(2 * ROOM))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has files without a name.")
def test_a_killed_writer_leaves_nothing(tmp_path):
    code = """
import os, pathlib, sys
from core.disk import writing_whole
with writing_whole(pathlib.Path(sys.argv[1])) as file:
    file.write(bytes(100_000))
    os.kill(os.getpid(), 9)
"""
    killed = subprocess.run([sys.executable, "-c", code, tmp_path / "shop.zip"])
    assert killed.returncode == -signal.SIGKILL
    assert not list(tmp_path.iterdir())


def test_storage_keeps_no_half_file():
    with little_room(), pytest.raises(OSError):
        storages["private"].save("half", ContentFile(bytes(2 * ROOM)))
    assert not storages["private"].exists("half")


def test_an_array_that_finds_no_room_is_known_as_such(tmp_path):
    with little_room(), pytest.raises(OSError) as failure:
        write_whole(tmp_path / "array", np.zeros(ROOM))
    assert is_disk_full(failure.value)
    write_whole(tmp_path / "array", np.arange(3))
    assert np.load(tmp_path / "array").tolist() == [0, 1, 2]


def test_a_full_database_is_known_as_such_and_logged_in_one_line(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as database, little_room():
        with pytest.raises(sqlite3.OperationalError) as other:
            database.execute("SELECT * FROM absent")
        with pytest.raises(sqlite3.OperationalError) as full:
            database.execute(f"CREATE TABLE large AS SELECT zeroblob({2 * ROOM})")
    assert not is_disk_full(other.value)
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (full.type, full.value, full.tb)})
    assert RedactingFormatter().format(record) == DISK_FULL


@pytest.mark.django_db
def test_a_good_upload_is_not_called_damaged(tmp_path):
    table = table_text(garment_row("A", description="x" * 2 * ROOM))
    path = write(tmp_path / "new.zip", zip_bytes({"new.csv": table}))
    with little_room():
        assert stage(path).error == DISK_FULL
    assert stage(path).state == Batch.State.REVIEW


@pytest.mark.parametrize(
    ("page", "field"), [("/staff/uploads/", "files"), ("/staff/customers/", "file")]
)
def test_an_upload_page_names_the_disk(staff_client, page, field):
    staff_client.raise_request_exception = False
    form = {field: SimpleUploadedFile("a.csv", bytes(2 * ROOM)), "kind": "customers"}
    with little_room():
        response = staff_client.post(page, form)
    assert response.status_code == 507
    assert "disk is full" in response.text
    assert not Batch.objects.exists() and not CustomerUpload.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_backup_names_the_disk_and_leaves_nothing(tmp_path):
    name = storages["private"].save("large", ContentFile(bytes(2 * ROOM)))
    with little_room(), pytest.raises(CommandError, match=f"disk is full.*MB in {tmp_path}"):
        call_command("backup", tmp_path / "shop.zip")
    storages["private"].delete(name)
    assert not list(tmp_path.iterdir())


def test_staff_and_the_health_check_are_warned_of_a_nearly_full_disk(staff_client, monkeypatch):
    for least, is_warned in ((0, False), (10**18, True)):
        monkeypatch.setattr("core.disk.LEAST_FREE_BYTES", least)
        for page in ("/staff/uploads/", "/health/"):
            assert ("full, or nearly" in staff_client.get(page).text) == is_warned
