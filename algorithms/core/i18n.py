"""The gettext hook. This layer reads no files: the application hands it a catalogue."""

from gettext import NullTranslations

from algorithms.core.spacing import Template

_catalogue = NullTranslations()
_language = ""


class _InContext(str):
    context: str


def install(catalogue: NullTranslations, language: str = "en") -> None:
    """Translate everything read from now on, recorded steps included, with ``catalogue``."""
    global _catalogue, _language
    _catalogue, _language = catalogue, language


def language() -> str:
    """``"en"`` or ``"zh"``, for text that comes from files in both."""
    return _language or "en"


def installed() -> bool:
    """Whether any language has been chosen yet."""
    return bool(_language)


def _spaced(text: str) -> str:
    return Template(text) if _language == "zh" and "{" in text else text


def _(message: str) -> str:
    """Translate ``message``. An empty one stays empty instead of fetching the header."""
    if isinstance(message, _InContext):
        return pgettext(message.context, message)
    return _spaced(_catalogue.gettext(message)) if message else ""


def pgettext(context: str, message: str) -> str:
    """For a word that is translated differently elsewhere."""
    return _spaced(_catalogue.pgettext(context, message))


def ngettext(singular: str, plural: str, count: int) -> str:
    return _spaced(_catalogue.ngettext(singular, plural, count))


def N_(message: str, context: str = "") -> str:
    """Mark ``message`` for extraction. It is translated when it is shown, as by ``pgettext`` if
    there is a ``context``."""
    if context:
        message = _InContext(message)
        message.context = context
    return message
