"""Every command, with its title, keys and place in the menus."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from algorithms.core.i18n import _
from explorer.document.points import PALETTE
from explorer.document.state import MOST_RUNS
from explorer.resources import LANGUAGES
from explorer.ui.commands import Command, Entry, Submenu, late
from explorer.ui.session import Session
from explorer.ui.tools import TOOLS

if TYPE_CHECKING:
    from explorer.ui.window import Window


def _file(window: "Window") -> list[Entry]:
    def figures(name: str, title: str, keys: tuple[str, ...], *formats: str) -> Command:
        return Command(name, title + "…", keys, lambda: window.exporter.figures(title, formats))

    return [
        Command("new", _("New plane"), ("Ctrl+N",), lambda: window.opener.new_plane()),
        Command(
            "new table",
            _("New table"),
            ("Ctrl+Shift+N",),
            lambda: window.opener.new_table(window.drawer.start_typing),
        ),
        Command("open", _("Open…"), ("Ctrl+O",), lambda: window.opener.choose(), icon=True),
        Submenu(_("Open recent"), lambda menu: window.opener.list_recent(menu)),
        None,
        Command("new algorithm", _("New algorithm…"), (), lambda: window.workshop.new()),
        Command(
            "load algorithm",
            _("Load an algorithm…"),
            ("Ctrl+Shift+O",),
            lambda: window.workshop.choose(),
        ),
        Submenu(_("Time limit for your code"), lambda menu: window.workshop.list_limits(menu)),
        None,
        Command("save", _("Save"), ("Ctrl+S",), lambda: window.teacher.lecturer.save_foremost()),
        Command("save as", _("Save as…"), ("Ctrl+Shift+S",), lambda: window.keeper.save_as()),
        None,
        figures("picture", _("Export a picture"), ("Ctrl+E",), ".png", ".svg", ".pdf"),
        figures("film", _("Export an animation"), ("Ctrl+Shift+E",), ".gif", ".mp4"),
        figures("solution", _("Export a worked solution"), (), ".html"),
        Command("points", _("Export the table as CSV…"), (), lambda: window.exporter.table()),
        Command("log", _("Export the step log as CSV…"), (), lambda: window.exporter.log()),
        None,
        Command("quit", _("Quit"), ("Ctrl+Q",), lambda: QWidget.close(window)),
    ]


def _edit(window: "Window") -> list[Entry]:
    session, plane = window.session, window.plane

    def copy(subject: str, title: str, *keys: str) -> Command:
        return Command(
            f"copy {subject}", title, keys, lambda: window.exporter.copy_picture(subject)
        )

    return [
        Command("undo", _("Undo"), ("Ctrl+Z",), session.undo, icon=True),
        Command("redo", _("Redo"), ("Ctrl+Shift+Z", "Ctrl+Y"), session.redo, icon=True),
        None,
        copy("plane", _("Copy the plane"), "Ctrl+C"),
        copy("explained", _("Copy the plane and its explanation"), "Ctrl+Shift+C"),
        copy("linked", _("Copy the linked view")),
        Command("script", _("Copy as Python"), (), lambda: window.exporter.copy_script()),
        Command("paste", _("Paste a table"), ("Ctrl+V",), window.paste),
        None,
        Command(
            "all",
            _("Select all points"),
            ("Ctrl+A",),
            lambda: plane.select(np.arange(len(plane.points))),
        ),
        Command("none", _("Drop the selection and the probe"), ("Esc",), window.projector.escape),
        Command(
            "delete", _("Delete the selected points"), ("Del", "Backspace"), plane.delete_selection
        ),
        Command("place", _("Add a point at the pinned probe"), ("N",), plane.add_at_probe),
        Command("clear", _("Clear all points"), ("Ctrl+Del",), plane.clear, icon=True),
    ]


def _view(window: "Window") -> list[Entry]:
    themes = {"system": _("Follow the system"), "light": _("Light"), "dark": _("Dark")}
    return [
        Command(
            "table",
            _("Edit the table"),
            ("T", "Ctrl+T"),
            window.drawer.follow,
            icon=True,
            toggles=True,
        ),
        Command(
            "enlarge", _("Enlarge the linked view"), ("X",), window.enlarge, icon=True, toggles=True
        ),
        Command(
            "present",
            _("Present in full screen"),
            ("F5", "F11"),
            window.projector.follow,
            toggles=True,
        ),
        Command(
            "bare", _("Hide the settings"), ("H",), window.projector.follow_settings, toggles=True
        ),
        None,
        Command("fit", _("Fit the points"), ("F",), window.fit, icon=True),
        Command("in", _("Zoom in"), ("+", "="), partial(window.plane.zoom, 0.8)),
        Command("out", _("Zoom out"), ("-",), partial(window.plane.zoom, 1.25)),
        None,
        *(
            Command(name, title, (), partial(window.appearance.choose, name), group="theme")
            for name, title in themes.items()
        ),
    ]


def _learn(window: "Window") -> list[Entry]:
    return [
        Command(
            "start",
            _("Lessons, quizzes and examples"),
            ("Ctrl+Home", "Alt+Home"),
            lambda: window.teacher.show_start(),
        ),
        Command("open lesson", _("Open a lesson or quiz…"), (), lambda: window.teacher.choose()),
        Command("check lesson", _("Check a lesson file…"), (), lambda: window.teacher.check_file()),
        None,
        Command(
            "predict",
            _("Predict the step"),
            ("Ctrl+P",),
            late("practice.predict", "PredictPanel", window),
        ),
        Command(
            "set homework",
            _("Set homework on trees"),
            (),
            late("practice.homework", "set_homework", window),
        ),
        Command(
            "check homework",
            _("Check my homework"),
            ("Ctrl+H",),
            late("practice.homework", "check_homework", window),
        ),
        None,
        Command(
            "glossary",
            _("Glossary and formula sheet"),
            ("G", "Ctrl+G"),
            late("glossary.panel", "show_glossary", window),
        ),
        Command(
            "shortcuts",
            _("Keyboard shortcuts"),
            ("F1", "?"),
            late("teaching.shortcuts", "show_shortcuts", window),
        ),
    ]


def _lecture(window: "Window") -> list[Entry]:
    return [
        Command("new lecture", _("New lecture"), (), lambda: window.teacher.new_lecture()),
        Command("open lecture", _("Open a lecture…"), (), lambda: window.teacher.choose()),
        Command("save lecture", _("Save the lecture"), (), lambda: window.teacher.lecturer.save()),
        Command(
            "save lecture as",
            _("Save the lecture as…"),
            (),
            lambda: window.teacher.lecturer.save(ask=True),
        ),
        None,
        Command(
            "capture",
            _("Capture this as a new slide"),
            ("Ctrl+L",),
            lambda: window.teacher.lecturer.capture(),
        ),
        Command(
            "recapture",
            _("Update the slide to this"),
            ("Ctrl+Shift+L",),
            lambda: window.teacher.lecturer.capture(replacing=True),
        ),
        None,
        Command("page on", _("Next slide or page"), ("PgDown",), lambda: window.teacher.turn(1)),
        Command(
            "page back", _("Previous slide or page"), ("PgUp",), lambda: window.teacher.turn(-1)
        ),
        Command("reset", _("Reset the slide or page"), ("R",), lambda: window.teacher.reset()),
    ]


def menus(window: "Window") -> dict[str, list[Entry]]:
    player = window.player
    arrows = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
    return {
        _("&File"): _file(window),
        _("&Edit"): _edit(window),
        _("&Tools"): [
            Command(name, _(tool.title), (tool.key,), partial(window.use_tool, name), True, "tool")
            for name, tool in TOOLS.items()
        ],
        _("&Run"): [
            Command("play", _("Play or pause"), ("Space",), player.toggle),
            Command("forward", _("Step forward"), ("Right",), partial(player.step, 1)),
            Command("back", _("Step back"), ("Left",), partial(player.step, -1), icon=True),
            Command("first", _("First step"), ("Home",), partial(player.jump, 0), icon=True),
            Command("last", _("Last step"), ("End",), partial(player.jump, None), icon=True),
            None,
            Submenu(_("Run to the next"), lambda menu: window.runner.list_kinds(menu)),
            Command(
                "again",
                _("Run to the next of the chosen kind"),
                ("J",),
                lambda: window.runner.again(),
            ),
            Command(
                "kind",
                _("Choose the kind to run to…"),
                ("Shift+J",),
                lambda: window.runner.choose(),
            ),
            Command(
                "touching",
                _("Run to the next step on the selected point"),
                ("K",),
                lambda: window.runner.to_selection(),
            ),
        ],
        _("&Compare"): [
            Command(
                "pin", _("Pin this run, to compare with another"), ("C",), window.pin, icon=True
            ),
            Command("together", _("Step the runs together"), (), window.link_steps, toggles=True),
            Command("unpin", _("Keep only this run"), ("Shift+C",), window.unpin),
            None,
            Submenu(
                _("Resample or rebalance"), lambda menu: window.learner_panel.list_methods(menu)
            ),
        ],
        _("&View"): _view(window),
        _("&Learn"): _learn(window),
        _("Lect&ure"): _lecture(window),
        _("Lan&guage"): [
            Command(
                f"language {code}",
                name,
                (),
                partial(window.choose_language, code),
                group="language",
            )
            for code, name in LANGUAGES.items()
        ],
        "": [
            *(
                Command(f"nudge {key}", "", (f"Shift+{key}",), partial(window.plane.nudge, *by))
                for key, by in arrows.items()
            ),
            *(
                Command(f"class {k}", "", (str((k + 1) % 10),), partial(window.use_class, k))
                for k in range(PALETTE)
            ),
        ],
    }


def enable(commands: Mapping[str, QAction], session: Session) -> None:
    """Those that make sense for the work that is open."""
    for name in (*TOOLS, "place", "clear", "in", "out"):
        commands[name].setEnabled(session.training.problem.on_plane)
    state = session.state
    for name in ("fit", "table"):
        commands[name].setEnabled(state.learner.task != "demonstration")
    commands["pin"].setEnabled(
        len(state.runs) < MOST_RUNS and state.learner.task != "demonstration"
    )
    for name in ("together", "unpin"):
        commands[name].setEnabled(bool(state.others))
    commands["undo"].setEnabled(bool(session.document.past))
    commands["redo"].setEnabled(bool(session.document.future))
