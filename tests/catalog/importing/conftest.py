import textwrap

import pytest

from catalog.importing.reading import read_catalogue
from catalog.lexicon import Lexicon


@pytest.fixture(scope="session")
def save(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def save(content):
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    return save


@pytest.fixture(scope="session")
def read(save):
    starter = Lexicon()
    return lambda content, **options: read_catalogue(
        save(content), **{"lexicon": starter} | options
    )
