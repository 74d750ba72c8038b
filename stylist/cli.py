"""The `stylist` command, which is `manage.py` in a checkout."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "stylist.settings"
    execute_from_command_line(sys.argv)


def command_line(*arguments: str) -> list[str]:
    """How to run another of our commands, through the script that started this one."""
    return [sys.executable, sys.argv[0], *arguments]
