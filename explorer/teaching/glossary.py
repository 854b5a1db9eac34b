"""The course's terms in both languages: looking one up, and finding them in a sentence."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from algorithms.core.i18n import language
from explorer.resources import ASSETS

_TOKEN = re.compile(r"[a-z0-9]+|[^\s\-–\N{WORD JOINER}]", re.IGNORECASE)
"""A Latin word or any other character, so that Chinese needs no spaces."""
_IGNORED = re.compile(r"[\s\-–'’]")


class Term(NamedTuple):
    key: str
    chapter: int
    names: dict[str, list[str]]
    """In each language, the name in Zhou's book and then its aliases."""
    definition: dict[str, str]
    related: list[str]
    formulas: tuple[str, ...] = ()
    example: str = ""
    keywords: tuple[str, ...] = ()
    """Words that lead here without being names for it."""
    unlinked: tuple[str, ...] = ()
    """Words too common or ambiguous to underline."""

    @property
    def name(self) -> str:
        return self.names[language()][0]

    @property
    def foreign_name(self) -> str:
        return self.names[other_language()][0]

    @property
    def aliases(self) -> list[str]:
        return [*self.names[language()][1:], *self.names[other_language()][1:]]

    @property
    def words(self) -> list[str]:
        return [*self.names["en"], *self.names["zh"], *self.keywords]

    @property
    def titles(self) -> list[str]:
        """Its name in the language in use, and in the other if that differs."""
        same = self.name.casefold() == self.foreign_name.casefold()
        return [self.name] if same else [self.name, self.foreign_name]


class Mention(NamedTuple):
    start: int
    end: int
    term: Term


def other_language() -> str:
    return "en" if language() == "zh" else "zh"


@cache
def terms() -> dict[str, Term]:
    """In course order."""
    found = {}
    for path in sorted((ASSETS / "glossary").glob("*.toml")):
        entries: dict[str, Any] = tomllib.loads(path.read_text("utf-8"))
        for key, entry in entries.items():
            found[key] = Term(key, int(path.name[:2]), **entry)
    return found


def _plain(text: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold())


def search(query: str) -> list[Term]:
    """Whole names first, then their beginnings, parts of names, and words of the definitions."""
    wanted, parts = _plain(query), [_plain(part) for part in query.split()]

    def rank(term: Term) -> int | None:
        words = [_plain(word) for word in term.words]
        everything = "|".join([*words, *map(_plain, term.definition.values())])
        tests = (
            wanted in words or wanted.removesuffix("s") in words,
            any(word.startswith(wanted) for word in words),
            any(wanted in word for word in words),
            all(part in everything for part in parts),
        )
        return tests.index(True) if any(tests) else None

    ranks = {key: place for key, term in terms().items() if (place := rank(term)) is not None}
    return [terms()[key] for key in sorted(ranks, key=ranks.__getitem__)]


@cache
def _phrases() -> dict[tuple[str, ...], Term | None]:
    """Every linked word as tokens. The unfinished beginning of one leads to ``None``."""
    phrases: dict[tuple[str, ...], Term | None] = {}
    for term in terms().values():
        for word in term.words:
            if word not in term.unlinked:
                *first, last = _TOKEN.findall(word.lower())
                for count in range(len(first)):
                    phrases.setdefault(tuple(first[: count + 1]), None)
                phrases[(*first, last)] = term
                phrases.setdefault((*first, last + "s"), term)
    return phrases


def mentions(sentence: str) -> Iterator[Mention]:
    """The first mention of each term. The longest wins: 交叉熵 is not also 熵."""
    tokens, phrases = list(_TOKEN.finditer(sentence)), _phrases()
    words = tuple(token[0].lower().replace("’", "'") for token in tokens)
    seen, start = set(), 0
    while start < len(words):
        longest, end, after = None, start + 1, start + 1
        while end <= len(words) and words[start:end] in phrases:
            if term := phrases[words[start:end]]:
                longest, after = term, end
            end += 1
        if longest and longest.key not in seen:
            seen.add(longest.key)
            yield Mention(tokens[start].start(), tokens[after - 1].end(), longest)
        start = after
