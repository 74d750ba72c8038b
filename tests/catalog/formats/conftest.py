import pytest

from catalog.formats.catalogue_file import read_catalogue
from catalog.language import Lexicon


@pytest.fixture(scope="session")
def read(save):
    starter = Lexicon()
    return lambda content, **options: read_catalogue(
        save(content), **{"lexicon": starter} | options
    )
