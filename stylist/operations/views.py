import logging
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from core.disk import is_nearly_full
from stylist.mail.health import is_mail_stuck
from stylist.operations.heartbeats import silent_processes
from stylist.web.access import public

logger = logging.getLogger(__name__)


def _check_cache() -> list[str]:
    cache.get("health")
    return []


def _check_database() -> list[str]:
    problems = [f"The {name} process is not running." for name in silent_processes()]
    return [*problems, "A mailing is stuck."] if is_mail_stuck() else problems


def _check_disk() -> list[str]:
    is_low = is_nearly_full(settings.DATA_DIR)
    return ["The data folder’s disk is full, or nearly."] if is_low else []


def _run(part: str, check: Callable[[], list[str]]) -> list[str]:
    try:
        return check()
    except Exception:
        logger.exception("The %s failed its health check.", part)
        return [f"The {part} does not answer."]


@public
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """200 when all is well. Otherwise 503, with what is wrong."""
    problems = _run("database", _check_database) + _run("cache", _check_cache)
    problems += _run("disk", _check_disk)
    return JsonResponse({"ok": not problems, "problems": problems}, status=503 if problems else 200)
