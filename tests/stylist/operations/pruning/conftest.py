from tests.stylist.mail.conftest import ada, crowd, garments  # noqa: F401
