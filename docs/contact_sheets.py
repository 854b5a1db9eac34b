"""Makes contact sheets of every learner in each of its views, from the real window at 1366x768.

A row is one view at the first, middle and last step. Set QT_SCALE_FACTOR=2 for 200%.
"""

import os
from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from PIL import Image, ImageDraw, ImageQt
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QApplication

import explorer
from algorithms import CART, DEMONSTRATIONS, KNN, LEARNERS, SVR
from explorer.document.built_in import DATA_SETS
from explorer.document.generators import Recipe
from explorer.document.state import State, for_classroom
from explorer.document.viewing import Viewing
from explorer.examples import examples
from explorer.resources import use_language
from explorer.scenes.general.refitting import Refitting
from explorer.scenes.wishes import Choose
from explorer.ui import theme

CAPTION = 18
KINDS = {**LEARNERS, **DEMONSTRATIONS}


def plain(learner):
    """As it opens."""
    return State.opening(learner), Viewing()


def held(learner):
    """Three classes or two features, with validation and test points and a probe."""
    regression = learner.task == "regression"
    source = Recipe(shape="hill" if regression else "blobs", size=90, noise=0.45, classes=3)
    state = State.of(source.dataset(), learner, source=source)
    return state.but(points=state.points.split(0.2, 0.2)), Viewing(probe=(0.4, 0.3))


def table(learner):
    """More columns than the plane has, with a row selected."""
    state = State.opening(learner).with_source(DATA_SETS["penguins"])
    return state.with_dataset(state.dataset.but(wide=True), learner), Viewing(rows=(2,))


def pinned(learner):
    """Beside two other runs."""
    state, viewing = held(learner)
    rivals = {"classification": (CART(), KNN()), "regression": (SVR(),)}
    for rival in rivals.get(learner.task, (learner,)):
        state = state.but(learner=rival).pinned()
    return state.but(learner=learner), viewing


SETTINGS = {setting.__name__: setting for setting in (plain, held, table, pinned)}


def cases(options):
    """Yields a caption, the setting's name, and what to open."""
    for setting in options.settings:
        if setting == "examples":
            for name, example in examples().items():
                if not options.names or name in options.names:
                    yield name, setting, example.state(State.opening()), example.viewing
            continue
        for name in (name for name in options.names or KINDS if name in KINDS):
            if setting == "plain" or name in LEARNERS:
                yield name, setting, *SETTINGS[setting](for_classroom(KINDS[name]))


def settle(window):
    QApplication.processEvents()
    window.presenter.flush()


def photograph(window, whole):
    """The stage and the side panel, or only the linked view."""
    settle(window)
    first, last = window.stage if whole else window.linked, window.linked
    corners = first.mapTo(window, QPoint()), last.mapTo(window, last.rect().bottomRight())
    return ImageQt.fromqpixmap(window.grab(QRect(*corners)))


def moments(window, view, steps):
    """Stands at each in turn. A view with a run of its own goes through that run instead."""
    for share, step in zip((0, 0.5, 1), steps, strict=True):
        window.seek(step)
        if view not in window.linked.views:
            continue
        window.linked.choose(view)
        window.presenter.obey(Choose({f"run {view.name}": True}))
        settle(window)
        if (run := window.presenter.composition.secondary) and run.afresh:
            window.player.jump(round(share * run.timeline.last), secondary=True)
        yield


def rows(window, setting, seen, repeats):
    """Yields whether the stage is in the pictures, the view's name, and the pictures."""
    steps, views = [0, len(window.steps) // 2, len(window.steps) - 1], {}
    for step in steps if window.steps else ():
        window.seek(step)
        views |= dict.fromkeys(window.linked.views)
    for place, view in enumerate(views):
        frame = window.presenter.frame
        shown, model = seen[setting, frame.problem.task, view], type(frame.model)
        own = not place and setting != "pinned"
        most = 1 if isinstance(view, Refitting) else repeats  # its work is long
        if not own and (model in shown or len(shown) >= most):
            continue
        shown.add(model)
        whole = not place or any(method in vars(type(view)) for method in ("plane", "stage"))
        yield whole, view.name, [photograph(window, whole) for _ in moments(window, view, steps)]


def kinds(window):
    """The first view, at a step of each kind from the middle of those of that kind."""
    places = defaultdict(list)
    for index, step in enumerate(window.steps[1:-1], 1):
        places[step.kind, step.level].append(index)
    for (kind, _level), indices in places.items():
        window.seek(indices[len(indices) // 2])
        yield kind, photograph(window, True)


def save(batch, path):
    pictures = [picture for _caption, row in batch for picture in row]
    width, height = map(max, zip(*(picture.size for picture in pictures), strict=True))
    sheet = Image.new("RGB", (3 * (width + 4), len(batch) * (height + CAPTION)), "silver")
    for row, (caption, pictures) in enumerate(batch):
        top = row * (height + CAPTION)
        ImageDraw.Draw(sheet).text((4, top), caption, "black", font_size=14)
        for column, picture in enumerate(pictures):
            sheet.paste(picture, (column * (width + 4), top + CAPTION))
    sheet.save(path, compress_level=1)
    print(path, *(caption for caption, _pictures in batch), sep="  ", flush=True)


def arguments():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="learners, demonstrations or examples")
    parser.add_argument("--settings", nargs="+", choices=[*SETTINGS, "examples"], default=["plain"])
    parser.add_argument("--out", type=Path, default=Path(gettempdir(), "contact-sheets"))
    parser.add_argument("--kinds", action="store_true", help="each kind of step, not each view")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--repeats", type=int, default=2, help="kinds of model in a shared view")
    return parser.parse_args()


def shots(options):
    """Yields which sheets a row belongs on, its caption, and its pictures."""
    window, seen = explorer.show(block=False), defaultdict(set)
    window.resize(1366, 768)
    window.use_theme(theme.DARK if options.dark else theme.LIGHT)
    for name, setting, state, viewing in cases(options):
        window.session.begin(state, None)
        window.finish()
        window.presenter.look_as(viewing)
        if setting == "examples":
            yield "single", name, [photograph(window, True)]
        elif options.kinds:
            yield from (("single", f"{name}: {kind}", [shot]) for kind, shot in kinds(window))
        else:
            for whole, view, pictures in rows(window, setting, seen, options.repeats):
                yield "window" if whole else "view", f"{name}, {setting}: {view}", pictures
    window.close()


def main():
    options = arguments()
    options.out.mkdir(parents=True, exist_ok=True)
    use_language(options.lang)
    batches, saved = defaultdict(list), defaultdict(list)

    def flush(kind):
        saved[kind].append(options.out / f"{kind}-{len(saved[kind]) + 1:02}.png")
        save(batches.pop(kind), saved[kind][-1])

    for kind, caption, pictures in shots(options):
        batch = batches[kind]
        if kind == "single" and batch and len(batch[-1][1]) < 3:
            batch[-1] = f"{batch[-1][0]}, {caption}", batch[-1][1] + pictures
            continue
        if len(batch) == (6 if kind == "view" else 4):
            flush(kind)
        batches[kind].append((caption, pictures))
    for kind in list(batches):
        flush(kind)


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["ML_EXPLORER_HOME"] = home
        main()
