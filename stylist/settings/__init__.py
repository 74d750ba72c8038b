"""Settings come from the environment; docs/settings.md lists them."""

from stylist.settings.base import *  # noqa: F403
from stylist.settings.environment import *  # noqa: F403
from stylist.settings.login import *  # noqa: F403
from stylist.settings.security import *  # noqa: F403
from stylist.settings.storage import *  # noqa: F403
from stylist.settings.workers import *  # noqa: F403

# Each feature's settings join as it is built.
for _name in ("labels", "mail", "vision"):
    if (Path(__file__).parent / f"{_name}.py").exists():  # noqa: F405
        exec(f"from stylist.settings.{_name} import *")
