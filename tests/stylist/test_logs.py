import logging

import pytest

from stylist.logs import RedactingFormatter


@pytest.mark.parametrize(
    "line",
    [
        "Not Found: /m/secret/unsubscribe/",
        "Forbidden: /account/login/?next=%2Fm%2Fsecret",
        "Cannot connect to redis://:secret@cache:6379/0",
        "Could not read https://shop.example/feed.xml?key=secret",
    ],
)
def test_tokens_are_kept_out_of_logs(line):
    logged = RedactingFormatter().format(logging.makeLogRecord({"msg": line}))
    assert "secret" not in logged
    assert logged.startswith(line[:12])
