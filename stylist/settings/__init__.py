"""Settings come from the environment; docs/settings.md lists them."""

from stylist.settings.api import *  # noqa: F403
from stylist.settings.base import *  # noqa: F403
from stylist.settings.environment import *  # noqa: F403
from stylist.settings.labels import *  # noqa: F403
from stylist.settings.login import *  # noqa: F403
from stylist.settings.mail import *  # noqa: F403
from stylist.settings.security import *  # noqa: F403
from stylist.settings.storage import *  # noqa: F403
from stylist.settings.vision import *  # noqa: F403
from stylist.settings.workers import *  # noqa: F403
