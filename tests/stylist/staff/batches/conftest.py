import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog.models import Batch


@pytest.fixture
def post(staff_client, django_capture_on_commit_callbacks):
    """Post as staff, and run the tasks that follow the commit."""

    def post_and_run(url_name, *args, data=None, **options):
        with django_capture_on_commit_callbacks(execute=True):
            return staff_client.post(reverse(f"batches:{url_name}", args=args), data, **options)

    return post_and_run


@pytest.fixture
def read(staff_client):
    def read_page(url_name, *args, **query):
        url = reverse(f"batches:{url_name}", args=args)
        return staff_client.get(url, query, follow=True).getvalue().decode()

    return read_page


@pytest.fixture
def upload(post):
    def upload_files(files):
        sent = [
            SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
            for name, content in files.items()
        ]
        post("list", data={"files": sent})
        return Batch.objects.latest("pk")

    return upload_files
