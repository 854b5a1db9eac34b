"""Finds what a reader could not read on a canvas."""

from itertools import combinations

from explorer.scenes.marks import Group, Text
from explorer.ui import theme
from explorer.ui.drawing import legend, lettering
from explorer.ui.drawing.surface import Surface


def _texts(marks, surface):
    for mark in marks:
        if isinstance(mark, Group):
            inner = surface._replace(viewport=surface.viewport.in_units(mark.units))
            yield from _texts(mark.marks, inner)
        elif isinstance(mark, Text) and mark.text and mark.opacity:
            rect = lettering._place(mark, surface)
            if rect and rect.intersects(surface.rect):
                yield mark, rect.adjusted(1, 3, -1, -3)


def faults(canvas):
    surface = Surface(None, canvas.view, theme.current(), 1.0)
    texts = list(_texts(canvas.marks, surface))
    scrolls = canvas._page is not None
    for (a, first), (b, second) in combinations(texts, 2):
        if first.intersects(second) and not (scrolls and a.loose and b.loose):
            yield f"{a.text!r} covers {b.text!r}"
    for mark, rect in texts:
        if not scrolls and not surface.rect.contains(rect):
            yield f"{mark.text!r} is cut off"
    places = legend.arrange(canvas.legend, canvas.width() - 14)
    if places and places[-1][1] >= canvas.chart.legend_rows:
        yield f"the legend has no room for {list(canvas.legend)[-1]!r}"
