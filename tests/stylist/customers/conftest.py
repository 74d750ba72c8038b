import io

import pytest
from django.core.management import call_command

from tests.factories import make_garment


@pytest.fixture
def run(tmp_path, db):
    """Run an import on a file of these lines, and return what it said."""

    def run(command, *lines, options=()):
        path = tmp_path / "export.csv"
        path.write_text("\n".join(lines))
        call_command(command, path, *options, stderr=(messages := io.StringIO()))
        return messages.getvalue()

    return run


@pytest.fixture
def stock(db):
    """A green shirt at 40, a parka at 150 and a retired, sold-out kilt at 70."""
    sizes = [{"sku": f"SH-G-{size}", "size": size} for size in "SM"]
    make_garment(sku="shirt", name="Field Shirt", import_key="field-shirt/green", variants=sizes)
    sizes = [{"sku": f"PK-{size}", "size": size, "store_id": f"9{size}"} for size in "ML"]
    make_garment(sku="parka", name="Moor Parka", variants=sizes)
    make_garment(sku="kilt", name="Glen Kilt", status="retired", in_stock=False)
