import pytest
from celery import Celery

from tests.services import Redis


@pytest.fixture(params=["folder", pytest.param("redis", marks=pytest.mark.stack)])
def app(request, tmp_path):
    app = Celery(set_as_current=False, fixups=[])
    app.conf.broker_transport = f"stylist.broker.{request.param}:Transport"
    if request.param == "folder":
        folders = ("data_folder_in", "data_folder_out", "control_folder")
        app.conf.broker_transport_options = dict.fromkeys(folders, str(tmp_path))
        yield app
    else:
        with Redis() as redis:
            app.conf.broker_url = redis.url
            yield app


def take_all(app):
    with app.connection_for_read() as connection:
        messages = iter(lambda: connection.default_channel.basic_get("bulk", no_ack=True), None)
        return [(message.headers["task"], message.payload[0]) for message in messages]


def test_with_no_worker_each_request_waits_once(app):
    for _ in range(20):
        app.send_task("read_feed", queue="bulk", expires=60)
        app.send_task("read_batch", [1], queue="bulk")
        app.send_task("read_batch", [2], queue="bulk")
    assert take_all(app) == [("read_feed", []), ("read_batch", [1]), ("read_batch", [2])]
    app.send_task("read_feed", queue="bulk")
    assert take_all(app) == [("read_feed", [])]
