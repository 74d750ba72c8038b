"""A whole shop in one ZIP file: its tables, its files and its signing key."""

import json
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from posixpath import join
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import Storage, storages
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Max
from tqdm import tqdm

from catalog.models import Garment
from stylist.accounts.models import User
from stylist.mail.health import hold_mail
from stylist.operations import table_dumps

FORMAT = 1
MANIFEST = "stylist-backup.json"
STORAGES = ("default", "private", "uploads")


class BackupError(Exception):
    """Why a backup cannot be made or restored, in the operator's terms."""


def back_up(*, path: Path) -> None:
    """Write the backup, which replaces an earlier one at `path` only once it is whole."""
    executor = MigrationExecutor(connection)
    migrations = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(migrations):
        raise BackupError("The database is not up to date. Run `migrate` first.")
    manifest = {"format": FORMAT, "migrations": migrations, "secret_key": settings.SECRET_KEY}
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest))
            # Tables first: a photo is stored before any row names it, so none can be missed.
            _write_tables(archive)
            _write_files(archive)
        draft.replace(path)


def restore(*, path: Path) -> None:
    """Fill an empty shop from a backup by this release or an earlier one, and hold its mail."""
    try:
        with ZipFile(path) as archive:
            manifest = _read_manifest(archive)
            _check_shop_is_empty()
            _read_files(archive)
            settings.SECRET_KEY_FILE.write_text(manifest["secret_key"])
            _read_tables(archive, [tuple(name) for name in manifest["migrations"]])
    except BadZipFile as error:
        raise BackupError(f"{path} is damaged or is not a backup: {error}") from error
    call_command("migrate", verbosity=0, skip_checks=True)
    hold_mail()
    _skip_user_ids()
    table_dumps.gather_statistics()


@transaction.atomic
def _skip_user_ids() -> None:
    """Links in mail name a user by id, and those who joined after the backup still have theirs."""
    newest = User.objects.aggregate(pk=Max("pk", default=0))["pk"]
    marker = User.objects.create(pk=newest + 10**6 + secrets.randbelow(10**8))
    table_dumps.continue_ids([User])
    marker.delete()


def _write_tables(archive: ZipFile) -> None:
    with table_dumps.one_moment():
        for name, model in tqdm(table_dumps.tables_of(apps).items(), "Tables", disable=None):
            with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
                member.writelines(table_dumps.dump_table(model))


def _write_files(archive: ZipFile) -> None:
    files = [(alias, name) for alias in STORAGES for name in _walk(storages[alias], "")]
    for alias, name in tqdm(files, "Files", disable=None):
        entry = ZipInfo(f"files/{alias}/{name}")
        entry.compress_type = ZIP_STORED  # Photos are compressed already.
        with (
            suppress(FileNotFoundError),  # The running shop deleted it since it was listed.
            storages[alias].open(name) as file,
            archive.open(entry, "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(file, member)


def _walk(storage: Storage, folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):  # A storage has no folder until its first file.
        folders, files = storage.listdir(folder)
        yield from (join(folder, name) for name in files)
        for name in folders:
            yield from _walk(storage, join(folder, name))


def _read_manifest(archive: ZipFile) -> dict[str, Any]:
    if MANIFEST not in archive.namelist():
        raise BackupError(f"{archive.filename} is not a Stylist backup.")
    manifest = json.loads(archive.read(MANIFEST))
    known = MigrationExecutor(connection).loader.graph.nodes
    if manifest["format"] > FORMAT or any(tuple(m) not in known for m in manifest["migrations"]):
        raise BackupError("This backup was made by a newer release. Upgrade Stylist first.")
    if os.environ.get("SECRET_KEY", "") not in {"", manifest["secret_key"]}:
        raise BackupError(
            "SECRET_KEY differs from the backup's, so links in old mail would stop working."
            f" Unset it, or set it to the key in the backup's {MANIFEST}."
        )
    return manifest


def _check_shop_is_empty() -> None:
    existing = connection.introspection.table_names()
    if any(m._meta.db_table in existing and m.objects.exists() for m in (User, Garment)):
        raise BackupError("This shop already has accounts or garments. Restore into a new one.")


def _read_files(archive: ZipFile) -> None:
    members = [name for name in archive.namelist() if name.startswith("files/")]
    for member in tqdm(members, "Files", disable=None):
        _, alias, name = member.split("/", 2)
        with archive.open(member) as file:
            storages[alias].save(name, File(file))


def _read_tables(archive: ZipFile, migrations: list[Any]) -> None:
    """Load the rows into the schema that they were written from."""
    table_dumps.drop_all_tables()  # The empty shop may have been migrated further than that.
    executor = MigrationExecutor(connection)
    executor.migrate(migrations)
    models = table_dumps.tables_of(executor.loader.project_state(migrations).apps)
    with transaction.atomic():
        table_dumps.empty_tables(models)
        for name, model in tqdm(models.items(), "Tables", disable=None):
            with archive.open(f"tables/{name}.jsonl") as member:
                table_dumps.load_table(model, member)
        table_dumps.continue_ids(models.values())
