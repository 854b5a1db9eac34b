"""The gettext hook. This layer reads no files: the application hands it a catalogue."""

from gettext import NullTranslations

_catalogue = NullTranslations()


def install(catalogue: NullTranslations) -> None:
    """Translate everything read from now on, recorded steps included, with ``catalogue``."""
    global _catalogue
    _catalogue = catalogue


def _(message: str) -> str:
    """Translate ``message``. An empty one stays empty instead of fetching the header."""
    return _catalogue.gettext(message) if message else ""


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark ``message`` for extraction. It is translated when it is shown."""
    return message
