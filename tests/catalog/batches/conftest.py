import itertools

import pytest

from catalog.batches.publish import make_live
from tests.uploading import stage, table_text, write


@pytest.fixture
def staged(db, tmp_path):
    """Stage a table of these rows."""
    numbers = itertools.count()

    def stage_rows(*rows, **fields):
        return stage(write(tmp_path / f"{next(numbers)}.csv", table_text(*rows)), **fields)

    return stage_rows


@pytest.fixture
def published(staged):
    def publish_rows(*rows, whole=False, **fields):
        batch = staged(*rows, **fields)
        assert make_live(batch=batch, is_whole_catalogue=whole), batch.error
        return batch

    return publish_rows
