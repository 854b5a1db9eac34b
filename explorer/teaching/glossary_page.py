"""The glossary, or its formulas alone, as one HTML page that needs nothing else."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from pathlib import Path

from algorithms.core.i18n import _, language
from algorithms.core.punctuation import series
from explorer.files.disk import replacing
from explorer.files.jobs import Job
from explorer.resources import ASSETS
from explorer.teaching.glossary import Term, terms
from explorer.teaching.library import CHAPTERS

Typesetter = Callable[[str], bytes]
"""From LaTeX to SVG."""


def _entry(term: Term, svg: Typesetter, brief: bool) -> str:
    name, *foreign = map(escape, term.titles)
    parts = [f"<h3>{name} <span>{''.join(foreign)}</span></h3>"]
    if not brief:
        if term.aliases:
            also = _("Also: {names}").format(names=series(term.aliases))
            parts.append(f'<p class="note">{escape(also)}</p>')
        parts.append(f"<p>{escape(term.definition[language()])}</p>")
    for latex in term.formulas:
        source = "data:image/svg+xml;base64," + b64encode(svg(latex)).decode()
        parts.append(f'<img alt="{escape(latex)}" src="{source}">')
    if not brief:
        links = (f'<a href="#{key}">{escape(terms()[key].name)}</a>' for key in term.related)
        parts.append(f'<p class="note">→ {" · ".join(links)}</p>')
    return f'<section id="{term.key}">{"".join(parts)}</section>'


def write_page(path: Path, svg: Typesetter, formulas_only: bool) -> Job[None]:
    title = escape(_("Formula sheet") if formulas_only else _("Glossary"))
    chosen = [term for term in terms().values() if term.formulas or not formulas_only]
    body, chapter = [], 0
    for done, term in enumerate(chosen):
        if term.chapter != chapter:
            chapter = term.chapter
            body.append(f"<h2>{chapter}&ensp;{escape(_(CHAPTERS[chapter]))}</h2>")
        body.append(_entry(term, svg, formulas_only))
        yield done / len(chosen)
    page = [
        f'<!doctype html><html lang="{language()}"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        f"<title>{title}</title>",
        f"<style>{(ASSETS / 'glossary' / 'page.css').read_text('utf-8')}</style>",
        f'<h1>{title}</h1><main class="{"formulas" if formulas_only else "terms"}">',
        *body,
        "</main></html>",
    ]
    with replacing(path) as scratch:
        scratch.write_text("\n".join(page), "utf-8")
