"""Opens the window, on FILE if there is one."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

import explorer
from algorithms.core.history import collector_paused
from explorer.document.state import State
from explorer.document.viewing import Viewing

if TYPE_CHECKING:
    from explorer.ui.window import Window

_FOR_A_TABLE = ("x", "y", "target", "all", "sheet", "header", "decimal", "strays")


def _given(options: Namespace) -> tuple[State, Viewing] | None:
    """``None`` for a file that the window should open itself, with its preview."""
    from explorer.cli import sources
    from explorer.examples import examples

    name, state, path = options.file, State.opening(), Path(options.file)
    if path.is_file() and not any(getattr(options, key) for key in _FOR_A_TABLE):
        return None
    if source := sources.built_in(name):
        state = state.with_source(source)
        return state.with_roles(sources.cast(state.dataset, options)), Viewing()
    if not path.exists() and (example := examples().get(name)):
        return example.state(state), example.viewing
    return state.with_table(sources.cast(sources.load(name, options), options)), Viewing()


def _greet() -> "Window":
    with collector_paused():
        from explorer.ui.application import launch

        window = launch(State.opening(), at_start=True)
    window.opener.offer_recovery()
    return window


def _open(options: Namespace) -> "Window":
    given, window = _given(options), explorer.show(block=False)
    if given:
        window.keeper.begin(*given)
    elif options.file.endswith(".py"):
        window.workshop.load(Path(options.file))
    else:
        window.opener.open(Path(options.file))
    return window


def run(options: Namespace) -> None:
    explorer.choose_language()
    window = _open(options) if options.file else _greet()

    from explorer.ui.application import wait_until_closed

    wait_until_closed(window)
