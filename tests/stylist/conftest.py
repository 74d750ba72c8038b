from tests.vision import no_model, real_model  # noqa: F401
