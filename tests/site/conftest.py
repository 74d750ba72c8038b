import pytest

from tests.site.furnished import furnish


@pytest.fixture
def paths(transactional_db, shopper, staff_client):
    return furnish(shopper, staff_client)
