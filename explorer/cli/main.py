"""Reads the command line, and turns any failure into one line."""

import argparse
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from algorithms import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import sentences
from explorer import __version__
from explorer.cli.help import Layout, columns
from explorer.files.choices import Ambiguous
from explorer.resources import LANGUAGES, use_language
from explorer.system import Unready

_COMMANDS = {
    "list": N_("List the learners and their parameters, the data sets and the examples."),
    "data": N_("Print a table as it was understood, as plain CSV."),
    "trace": N_("Print the steps of a run, as text or JSON Lines."),
    "render": N_("Draw a step or a run to a file. It needs no display."),
}
_ARGPARSE_SAYS = (
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("expected one argument"),
    N_("ignored explicit argument %r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    N_("invalid %(type)s value: %(value)r"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
)
"""Listed only so that they reach the catalogue."""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"ml-explorer: {message}\n")

    def flag(self, name: str, text: str) -> None:
        self.add_argument(name, action="store_true", help=text)


def _table_options(parser: _Parser) -> None:
    add = parser.add_argument
    add("--x", metavar="COLUMN", help=_("the column along the X axis, by name or number from 1"))
    add("--y", metavar="COLUMN", help=_("the column along the Y axis"))
    add("--target", metavar="COLUMN", help=_("the column to predict"))
    parser.flag("--all", _("learn from all the columns, not only the two axes"))
    add("--sheet", help=_("a workbook's sheet"))
    add("--header", choices=("yes", "no"), help=_("whether the first row names the columns"))
    add("--decimal", choices=("point", "comma"), help=_("the decimal mark"))
    add("--strays", choices=("missing", "text"), help=_("what to make of text among numbers"))


def _run_options(parser: _Parser) -> None:
    add = parser.add_argument
    add("learner", metavar="LEARNER", help=_("a learner, its .py file, an example or a document"))
    add("file", metavar="FILE", nargs="?", help=_("a table, a document or a built-in data set"))
    add("--set", action="append", default=[], metavar="NAME=VALUE", help=_("a parameter"))
    parser.flag("--standardise", _("standardise the features"))
    add("--level", type=int, default=99, help=_("only steps at this level or coarser, from 0"))
    _table_options(parser)


def _render_options(parser: _Parser) -> None:
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="OUT", help=".png .svg .pdf .gif .mp4 .html")
    add("--step", type=int, metavar="N", help=_("the step to draw or to end at; −1 is the last"))
    add(
        "--first",
        type=int,
        default=0,
        metavar="N",
        help=_("the step that a film or page starts at"),
    )
    add("--most", type=int, metavar="N", help=_("the most steps in a film or page"))
    add("--rate", type=float, default=2, help=_("a film's steps a second"))
    add("--show", metavar="PANELS", help="plane, explained, linked, explanation, both, all")
    add("--view", metavar="NAME", help=_("the linked view, such as roc"))
    add("--size", metavar="WxH", help=_("in pixels, such as 1600x1200"))
    parser.flag("--dark", _("on a dark background"))


def _parser(command: str) -> _Parser:
    if command == "window":
        listed = "\n".join(f"  {name:8}{_(text)}" for name, text in _COMMANDS.items())
        indent = " " * columns(_("usage: "))
        parser = _Parser(
            prog="ml-explorer",
            usage=f"ml-explorer [FILE]\n{indent}ml-explorer {{list,data,trace,render}} ...",
            description=_(
                "Open the ML Explorer window: click points, then step a learner's training."
            ),
            epilog=_("commands, each with its own --help:") + "\n" + listed,
            formatter_class=Layout,
        )
        parser.add_argument(
            "file",
            metavar="FILE",
            nargs="?",
            help=_("a table, a document, a built-in data set or an example"),
        )
        parser.flag("--version", _("print the version"))
    else:
        parser = _Parser(
            prog=f"ml-explorer {command}", description=_(_COMMANDS[command]), formatter_class=Layout
        )
    parser.add_argument(
        "--lang", choices=LANGUAGES, help=_("the language; by default the system's")
    )
    if command == "list":
        parser.add_argument(
            "learner", metavar="LEARNER", nargs="?", help=_("only this one, in full")
        )
    elif command == "data":
        parser.add_argument(
            "file", metavar="FILE", help=_("a table, a document or a built-in data set")
        )
    if command in ("window", "data"):
        _table_options(parser)
    elif command != "list":
        _run_options(parser)
    if command == "trace":
        parser.flag("--json", _("a JSON object a line, keyed like Step"))
        parser.flag("--full", _("with --json, keep arrays of more than 1,000 numbers too"))
    elif command == "render":
        _render_options(parser)
    # Left to itself, parse_intermixed_args cuts off as many letters as the English heading has.
    parser.usage = parser.format_usage().removeprefix(_("usage: "))
    return parser


def _run(command: str, options: Namespace) -> None:
    if getattr(options, "version", False):
        print("ml-explorer", __version__)
    else:
        module = {"list": "listing", "data": "sources"}.get(command, command)
        import_module(f"explorer.cli.{module}").run(options)
        sys.stdout.flush()


def main(arguments: Sequence[str] | None = None) -> int:
    vars(argparse)["_"] = _  # it would look only among the system's catalogues
    early = _Parser(add_help=False, allow_abbrev=False)
    early.add_argument("--lang", choices=LANGUAGES)
    wanted, words = early.parse_known_args(arguments)
    command = words.pop(0) if words and words[0] in _COMMANDS else "window"
    if wanted.lang or command != "window" or {"-h", "--help"} & set(words):
        use_language(wanted.lang)  # the window has its own setting
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = _parser(command).parse_intermixed_args(words)
    if command == "window":
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would otherwise swallow Ctrl+C
    try:
        _run(command, options)
    except (InputError, Unready) as problem:
        said = " ".join(str(problem).split())
        if isinstance(problem, Ambiguous):
            flags = " | ".join(f"--{problem.choice} {answer}" for answer in problem.answers)
            said = sentences([said, _("Say which with: {options}").format(options=flags)])
        print(f"ml-explorer: {said}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
    except OSError as failure:
        print(f"ml-explorer: {failure}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception as failure:
        from explorer.document.own_code import blame

        if not (said := blame(failure)):
            raise
        print(f"ml-explorer: {said}", file=sys.stderr)
        return 1
    return 0
