"""A whole shop in one ZIP file: its tables, its files and its signing keys."""

import json
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from posixpath import join
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import Storage, storages
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Max
from django.utils import timezone
from tqdm import tqdm

from core.disk import writing_whole
from stylist.accounts.models import User
from stylist.customers.membership import repeat_opt_outs
from stylist.customers.opt_out_file import OptOut, read_opt_outs
from stylist.mail.restore_hold import hold_mail
from stylist.operations import table_dumps
from stylist.operations.signing_keys import (
    accept_keys,
    keys_after_restore,
    keys_in_use,
    shop_has_data,
    take_over_keys,
)

FORMAT = 2
MANIFEST = "stylist-backup.json"
STORAGES = ("default", "private", "uploads")


class BackupError(Exception):
    """Why a backup cannot be made or restored, in the operator's terms."""


class Manifest(NamedTuple):
    made_at: datetime
    migrations: list[tuple[str, str]]
    keys: list[str]  # The current one first.


class Replay(NamedTuple):
    """The opt-outs that are newer than a backup, and where they were read."""

    files: list[Path]
    opt_outs: set[OptOut]
    damaged_lines: int


def back_up(*, path: Path) -> None:
    """Write the backup, which replaces an earlier one at `path` only once it is whole."""
    executor = MigrationExecutor(connection)
    migrations = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(migrations):
        raise BackupError("The database is not up to date. Run `migrate` first.")
    key, *fallbacks = keys_in_use()
    manifest = {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(),
        "migrations": migrations,
        "secret_key": key,
        "fallback_keys": fallbacks,
    }
    with writing_whole(path) as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest))
            # Tables first: a photo is stored before any row names it, so none can be missed.
            _write_tables(archive)
            _write_files(archive)
        file.flush()
        os.fsync(file.fileno())  # Or a power cut could lose both this backup and the earlier one.


def restore(*, path: Path, opt_out_files: Sequence[Path] = ()) -> Replay:
    """Fill an empty shop from a backup by this release or an earlier one, and hold its mail.

    The database changes in one transaction, so a restore that is cut short leaves the shop empty.
    """
    try:
        with ZipFile(path) as archive:
            manifest = _read_manifest(archive)
            _check_shop_can_take(manifest)
            keys = keys_after_restore(manifest.keys)
            replay = _read_opt_outs(opt_out_files, manifest.made_at, keys)
            _read_files(archive)
            take_over_keys(keys=keys)
            with table_dumps.all_or_nothing():
                _read_tables(archive, manifest.migrations)
                _bring_up_to_date(manifest, replay)
    except (BadZipFile, zlib.error) as error:
        raise BackupError(f"{path} is damaged or is not a backup: {error}") from error
    table_dumps.gather_statistics()
    return replay


def _bring_up_to_date(manifest: Manifest, replay: Replay) -> None:
    table_dumps.migrate_to()
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
    accept_keys()
    _skip_user_ids()
    repeat_opt_outs(opt_outs=replay.opt_outs)
    hold_mail(backed_up_at=manifest.made_at)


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


def _read_manifest(archive: ZipFile) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise BackupError(f"{archive.filename} is not a Stylist backup.")
    stated = json.loads(archive.read(MANIFEST))
    migrations = [(app, name) for app, name in stated["migrations"]]
    known = MigrationExecutor(connection).loader.graph.nodes
    if stated["format"] > FORMAT or any(name not in known for name in migrations):
        raise BackupError("This backup was made by a newer release. Upgrade Stylist first.")
    if stated["format"] == 1:  # It states no time, but ZIP dated each member, by a clock in UTC.
        made_at = datetime(*archive.getinfo(MANIFEST).date_time, tzinfo=UTC)
        return Manifest(made_at, migrations, [stated["secret_key"]])
    keys = [stated["secret_key"], *stated["fallback_keys"]]
    return Manifest(datetime.fromisoformat(stated["made_at"]), migrations, keys)


def _check_shop_can_take(manifest: Manifest) -> None:
    if shop_has_data():
        raise BackupError("This shop already has accounts or garments. Restore into a new one.")
    if os.environ.get("SECRET_KEY") and manifest.keys[0] not in keys_in_use():
        raise BackupError(
            "SECRET_KEY differs from the backup's, so links in old mail would stop working. Unset"
            f" it, or add the key in the backup's {MANIFEST} to SECRET_KEY_FALLBACKS."
        )


def _read_opt_outs(named: Sequence[Path], since: datetime, keys: list[str]) -> Replay:
    own = [settings.OPT_OUT_FILE] if settings.OPT_OUT_FILE.exists() else []
    files = list(dict.fromkeys(file.resolve() for file in (*own, *named)))
    read = [read_opt_outs(file, since=since, keys=keys) for file in files]
    opt_outs = {opt_out for found, _ in read for opt_out in found}
    return Replay(files, opt_outs, sum(damaged for _, damaged in read))


def _read_files(archive: ZipFile) -> None:
    members = [name for name in archive.namelist() if name.startswith("files/")]
    for member in tqdm(members, "Files", disable=None):
        _, alias, name = member.split("/", 2)
        with archive.open(member) as file:
            storages[alias].save(name, File(file))


def _read_tables(archive: ZipFile, migrations: list[tuple[str, str]]) -> None:
    """Load the rows into the schema that they were written from."""
    table_dumps.drop_all_tables()  # The empty shop may have been migrated further than that.
    models = table_dumps.tables_of(table_dumps.migrate_to(migrations))
    table_dumps.empty_tables(models)
    for name, model in tqdm(models.items(), "Tables", disable=None):
        if f"tables/{name}.jsonl" not in archive.namelist():
            raise BadZipFile(f"it lacks the table {name}")
        with archive.open(f"tables/{name}.jsonl") as member:
            table_dumps.load_table(model, member)
    table_dumps.continue_ids(models.values())
