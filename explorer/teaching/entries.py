"""Reads the tables of a file written by hand, with errors that say where the fault is."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, NamedTuple

from algorithms import InputError
from algorithms.core.i18n import N_, _, language
from algorithms.core.punctuation import labelled, series

LANGUAGES = ("en", "zh")
_KINDS: dict[type, str] = {
    str: N_("text in quotes"),
    int: N_("a whole number"),
    float: N_("a number"),
    bool: N_("true or false"),
    list: N_("a list"),
    dict: N_("a table"),
}


class Text(NamedTuple):
    en: str = ""
    zh: str = ""

    def __bool__(self) -> bool:
        return bool(self.en or self.zh)

    def __str__(self) -> str:
        """In the language in use if it has been written in that, else in the other."""
        return (self.zh or self.en) if language() == "zh" else (self.en or self.zh)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Puts ``place`` in front of any complaint."""
    try:
        yield
    except InputError as problem:
        raise InputError(labelled(place, problem)) from None


def unknown(name: object, known: Iterable[str]) -> InputError:
    names = list(known)
    if close := get_close_matches(str(name), names, 1, 0.75):
        message = _("“{name}” is not known here. Did you mean “{close}”?")
        return InputError(message.format(name=name, close=close[0]))
    message = _("“{name}” is not known here. There are: {names}.")
    return InputError(message.format(name=name, names=series(names)))


def named(name: Any, known: Mapping[str, Any]) -> Any:
    if not isinstance(name, str) or name not in known:
        raise unknown(name, known)
    return known[name]


def expect(value: Any, *kinds: type) -> Any:
    """A whole number will do for a number, but true and false will not."""
    if type(value) not in kinds and not (type(value) is int and float in kinds):
        wanted = " / ".join(_(_KINDS[kind]) for kind in kinds)
        raise InputError(_("Expected {kind}, not {value}.").format(kind=wanted, value=repr(value)))
    return value


def table(value: Any, allowed: Mapping[str, tuple[type, ...]]) -> dict[str, Any]:
    """``value``, if it is a table of only these entries, each of one of its types."""
    for name, entry in expect(value, dict).items():
        kinds = named(name, allowed)
        with at(name):
            expect(entry, *kinds)
    return value


def text(holder: Mapping[str, Any], name: str) -> Text:
    """One string, or a table with one for each language."""
    with at(name):
        if isinstance(value := holder.get(name, ""), str):
            return Text(value.strip())
        given = table(value, dict.fromkeys(LANGUAGES, (str,)))
        return Text(*(given.get(code, "").strip() for code in LANGUAGES))


def require(holder: Mapping[str, Any], *names: str) -> None:
    for name in names:
        if name not in holder:
            raise InputError(_("“{name}” is missing.").format(name=name))
