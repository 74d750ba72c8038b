"""Everything that the shop holds about one person: handing it over, and erasing it.

Both follow the same cascade of foreign keys from the user, so a new table is covered by itself.
"""

import io
import json
from collections.abc import Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models, transaction
from django.db.models.fields.files import FieldFile

from catalog.models import Garment
from stylist.accounts.models import User
from stylist.accounts.residue import clear_residue

SECRET_FIELDS = {
    "accounts.User.password",
    "mail.AccountMail.subject",
    "mail.AccountMail.text",
    "mail.AccountMail.html",
    "mfa.Authenticator.data",
    "account.EmailConfirmation.key",
}
# Text that can name a person in rows that are not theirs.
MENTIONS = {"admin.LogEntry": "object_repr", "customers.SkippedRow": "message"}


def export_account(user: User) -> io.BytesIO:
    """A ZIP of every row, as JSON, and of the person's own photos."""
    tables = list(_owned_rows(user))
    data = {
        str(rows.model._meta.verbose_name_plural): list(map(_describe, rows)) for rows in tables
    }
    output = io.BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        text = json.dumps(data, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
        archive.writestr("my-data.json", text)
        for file in _files(tables):
            with file.open("rb"):
                archive.writestr(str(file.name), file.read())
    output.seek(0)
    return output


def erase_account(*, user: User) -> None:
    """Delete the user with all their rows and files."""
    for file in _files(list(_owned_rows(user))):
        file.delete(save=False)
    erase_mentions(address=user.email)
    user.delete()


def erase_mentions(*, address: str) -> None:
    """Remove an address from the rows that no foreign key ties to its user."""
    apps.get_model("mail.AccountMail").objects.filter(to__iexact=address).delete()
    for label, field in MENTIONS.items():
        rows = apps.get_model(label).objects.filter(**{f"{field}__icontains": address})
        rows.update(**{field: "Erased, because it named someone who has left."})
    transaction.on_commit(clear_residue, robust=True)


def _owned_rows(user: User) -> Iterator[models.QuerySet[Any]]:
    """Each table's rows that would be deleted with the user."""
    paths: list[tuple[type[models.Model], str]] = [(User, "pk")]
    for model, path in paths:
        references = [field.name for field in model._meta.concrete_fields if field.is_relation]
        yield model._base_manager.filter(**{path: user.pk}).select_related(*references)
        for relation in model._meta.related_objects:
            is_new = all(relation.related_model is not known for known, _ in paths)
            if relation.on_delete is models.CASCADE and is_new:
                paths.append((relation.related_model, f"{relation.field.name}__{path}"))


def _describe(row: models.Model) -> dict[str, Any]:
    return {
        field.name: _readable(row, field)
        for field in row._meta.concrete_fields
        if str(field) not in SECRET_FIELDS and not isinstance(field, models.BinaryField)
    }


def _readable(row: models.Model, field: "models.Field[Any, Any]") -> Any:
    value = getattr(row, field.name)
    if field.choices:
        return getattr(row, f"get_{field.name}_display")()
    if isinstance(value, Garment):
        return {"sku": value.sku, "name": value.name}
    if isinstance(value, FieldFile):
        return value.name
    return field.value_from_object(row)


def _files(tables: list[models.QuerySet[Any]]) -> list[FieldFile]:
    return [
        file
        for rows in tables
        for field in rows.model._meta.concrete_fields
        if isinstance(field, models.FileField)
        for row in rows
        if (file := getattr(row, field.name))
    ]
