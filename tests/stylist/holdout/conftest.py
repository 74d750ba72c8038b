from tests.stylist.mail.conftest import garments  # noqa: F401
