"""An S3-compatible service on loopback."""

import threading

import boto3
from moto.server import create_backend_app
from werkzeug.serving import make_server

from tests.services import HOST, Service

BUCKET = "shop"
CHECKSUM_HEADERS = ("HTTP_X_AMZ_CHECKSUM", "HTTP_X_AMZ_SDK_CHECKSUM", "HTTP_X_AMZ_TRAILER")


class S3(Service):
    """Like some real ones, it refuses Amazon's newer checksums. `settings` point a shop here."""

    def start(self):
        self.moto = create_backend_app("s3")
        self.server = make_server(HOST, 0, self.answer, threaded=True)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        url = f"http://{HOST}:{self.server.port}"
        self.settings = {
            "STYLIST_S3_BUCKET": BUCKET,
            "STYLIST_S3_ENDPOINT": url,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        login = boto3.Session("test", "test", region_name="us-east-1")
        self.bucket = login.resource("s3", endpoint_url=url).create_bucket(Bucket=BUCKET)

    def stop(self):
        self.server.shutdown()

    def answer(self, environ, start_response):
        if any(name.startswith(CHECKSUM_HEADERS) for name in environ):
            start_response("400 Bad Request", [("Content-Type", "application/xml")])
            return [b"<Error><Code>InvalidArgument</Code><Message>Checksum</Message></Error>"]
        return self.moto(environ, start_response)

    def names(self):
        return {file.key for file in self.bucket.objects.all()}
