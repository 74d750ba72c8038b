from tests.vision import real_model  # noqa: F401
