"""The ``ml-explorer`` command."""

import argparse
import signal
import sys
from collections.abc import Sequence

import explorer
from algorithms.core.i18n import _
from explorer.resources import use_system_language
from explorer.system import Unready


def main(arguments: Sequence[str] | None = None) -> int:
    use_system_language()
    description = _("Open the ML Explorer window: click points, then step a learner's training.")
    argparse.ArgumentParser(prog="ml-explorer", description=description).parse_args(arguments)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would otherwise swallow Ctrl+C
    try:
        explorer.show()
    except Unready as problem:
        print(f"ml-explorer: {problem}", file=sys.stderr)
        return 1
    return 0
