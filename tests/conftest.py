import itertools
import subprocess
import textwrap
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.db.models.signals import post_migrate
from django.dispatch import receiver
from django.test import Client
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from catalog.batches.publish import make_live
from catalog.labels.models import Label
from catalog.language import STARTER_TERMS
from catalog.vocabulary import add_terms
from tests.factories import make_shopper, make_user
from tests.services import HOST, require_program
from tests.uploading import stage, table_text, write

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
hypothesis_settings.load_profile("seeded")

BROWSER = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"}
DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "django_db_setup"}
PHONE = {"width": 390, "height": 844}


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that use a database, and run the slowest first so that workers end level."""
    for item in items:
        if item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames):
            item.add_marker("database")
    yield
    items.sort(key=lambda item: [not item.get_closest_marker(m) for m in ("stack", "browser")])


@receiver(post_migrate)
def restore_starting_rows(sender, **_):
    """A transactional test ends by emptying every table, those that a migration filled too."""
    if sender.label == "catalog":
        add_terms(STARTER_TERMS)
    if sender.label == "labels" and not Label.objects.exists():
        migration = import_module("catalog.labels.migrations.0002_ready_labels")
        migration.add_ready_labels(apps, None)


@pytest.fixture
def shopper(db):
    return make_shopper("ada@example.com")


@pytest.fixture
def staff(db):
    return make_user("staff@example.com", is_staff=True, is_superuser=True)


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


@pytest.fixture
def assistant(db):
    return make_user("assistant@example.com", is_assistant=True)


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def shopper_client(shopper):
    return client_of(shopper.user)


@pytest.fixture
def staff_client(staff):
    return client_of(staff)


@pytest.fixture
def assistant_client(assistant):
    return client_of(assistant)


@pytest.fixture(scope="module")
def chromium():
    program = require_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(chromium, request):
    """A phone-sized tab. A script error or a breach of the security policy fails the test."""
    context = chromium.new_context(viewport=PHONE)
    page = context.new_page()
    faults = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    failed_before = request.session.testsfailed
    yield page
    if request.session.testsfailed > failed_before:
        page.screenshot(path=Path("test-results", f"{request.node.name}.png"), full_page=True)
    context.close()
    assert not faults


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
def certificate(tmp_path_factory):
    """Self-signed, for the loopback address. Its key lies beside it."""
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:{HOST}"
    files = ["-keyout", path.with_suffix(".key"), "-out", path]
    subprocess.run([require_program("openssl"), *request.split(), *files], check=True)
    return path
