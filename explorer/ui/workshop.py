"""The user's own algorithms in a window: writing, loading, reloading, and their faults."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu

from algorithms import DEMONSTRATIONS, LEARNERS, InputError, Learner
from algorithms.core.i18n import _
from explorer.document import own_code
from explorer.document.estimators import Estimator
from explorer.document.watchdog import LIMIT
from explorer.files import own_learners
from explorer.files.learners import carried_over, own_name
from explorer.files.own_learners import SUFFIX, Kinds, registry_for
from explorer.ui import dialogs

if TYPE_CHECKING:
    from explorer.ui.window import Window

_POLL = 200
"""Milliseconds. Looking at the path, unlike watching the file, survives its being replaced."""
_LIMITS = (LIMIT, 15, 60, math.inf)


@dataclass
class _File:
    loaded: bytes
    seen: bytes
    kinds: Kinds = field(default_factory=dict)


def _successors(old: Kinds, new: Kinds) -> dict[type[Learner], type[Learner]]:
    """If one class has gone and one has come, it has been renamed."""
    pairs = {kind: new[name] for name, kind in old.items() if name in new}
    gone, come = old.keys() - new.keys(), new.keys() - old.keys()
    return pairs | ({old[gone.pop()]: new[come.pop()]} if len(gone) == len(come) == 1 else {})


class Workshop(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._files: dict[Path, _File] = {}
        self._listed: Kinds = {}
        self._searched = False
        self._timer = QTimer(self, interval=_POLL)
        self._timer.timeout.connect(self.look_for_changes)
        window.learner_panel.catalogue.opening.connect(self.find_installed)
        self._session.edited.connect(self._recall_fault)
        window.closed.connect(lambda: self._unlist(dict(self._listed)))
        for run in self._session.state.runs:
            for learner in own_code.within(run.learner):
                kind = type(learner)
                own = issubclass(kind, Estimator) or kind.__module__ in own_code.MODULES
                if own and not (LEARNERS.name_of(kind) or DEMONSTRATIONS.name_of(kind)):
                    self._list_given(kind)

    def _list_given(self, kind: type[Learner]) -> None:
        """One that was passed to ``explorer.show``, if it can be made afresh."""
        try:
            kind(**kind.classroom)
        except (TypeError, ValueError):
            return
        self._list({own_name(kind): kind})

    def _list(self, kinds: Kinds) -> None:
        self._listed |= kinds
        for name, kind in kinds.items():
            registry_for(kind)[name] = kind

    def _unlist(self, kinds: Mapping[str, type[Learner]]) -> None:
        for name, kind in kinds.items():
            self._listed.pop(name, None)
            if registry_for(kind).get(name) is kind:
                del registry_for(kind)[name]

    def _ask_for_file(self, title: str, then: Callable[[Path], None], suggested: str = "") -> None:
        kinds = _("Python files") + f" (*{SUFFIX})"
        dialogs.choose_file(self._window, title, kinds, then, suggested)

    def new(self) -> None:
        self._ask_for_file(_("New algorithm"), self._write, "my_algorithm" + SUFFIX)

    def choose(self) -> None:
        self._ask_for_file(_("Load an algorithm"), self.load)

    def _write(self, path: Path) -> None:
        try:
            own_learners.write_template(path)
        except InputError as problem:
            self._window.stage.alert(str(problem))
        else:
            self.load(path)

    def load(self, path: Path) -> None:
        """Run the file, choose its last learner, and follow the file from now on."""
        path = path.resolve()
        try:
            source = own_learners.read_source(path)
        except InputError as problem:
            self._window.stage.alert(str(problem))
            return
        file = self._files.setdefault(path, _File(source, source))
        self._timer.start()
        if self._run(path, file, source):
            self._choose(path, file)

    def _choose(self, path: Path, file: _File) -> None:
        window = self._window
        if not window.opener.reopen_with(file.kinds):
            window.learner_panel.pick(list(file.kinds)[-1])
        message = _("Edit {file} in any editor. It is trained again whenever you save it.")
        window.stage.inform(message.format(file=path.name))

    def look_for_changes(self) -> None:
        """A file is run once it has stopped changing, so never when half written."""
        for path, file in self._files.items():
            try:
                source = own_learners.read_source(path)
            except InputError:
                continue
            settled, file.seen, first = source == file.seen, source, not file.kinds
            if settled and source != file.loaded and self._run(path, file, source):
                if first:
                    self._choose(path, file)
                else:
                    self._window.stage.inform(_("Reloaded {file}.").format(file=path.name))

    def _run(self, path: Path, file: _File, source: bytes) -> bool:
        """If the file fails, its last good version stays in use, with its steps."""
        file.loaded = file.seen = source
        try:
            kinds = own_learners.load_file(path, source, self._session.watchdog.watch)
        except InputError as problem:
            self._window.stage.alert(str(problem))
            return False
        old = file.kinds | {name: self._listed[name] for name in kinds if name in self._listed}
        self._unlist(old)
        self._list(kinds)
        file.kinds = kinds
        self._window.stage.dismiss()
        self._session.exchange(partial(carried_over, successors=_successors(old, kinds)))
        return True

    def find_installed(self) -> None:
        """When the user first lists the learners."""
        if not self._searched:
            self._searched = True
            if skipped := own_learners.load_installed(self._session.watchdog.watch):
                self._window.stage.alert("\n".join(skipped))

    def list_limits(self, menu: QMenu) -> None:
        menu.clear()
        watchdog = self._session.watchdog
        for limit in _LIMITS:
            text = _("{seconds:g} seconds").format(seconds=limit)
            action = menu.addAction(
                text if limit < math.inf else _("No limit"), partial(self._allow, limit)
            )
            action.setCheckable(True)
            action.setChecked(limit == watchdog.limit)

    def _allow(self, limit: float) -> None:
        self._session.watchdog.limit = limit
        self._window.stage.dismiss()
        for file in self._files.values():
            file.loaded = b""  # it may have been stopped while loading
        self._session.exchange(lambda learner: learner)

    def _recall_fault(self) -> None:
        """An edit clears the notice unless it is the active run that has failed."""
        for training in self._session.trainings:
            if training.foreign and training.failure and training is not self._session.training:
                self.explain(training.failure)

    def explain(self, failure: BaseException) -> bool:
        """Report a failure if it may be the user's code's, and stop drawing what caused it."""
        trainings, blamed = self._session.trainings, own_code.blame(failure)
        said = blamed or own_code.cause(failure)
        if failed := [training for training in trainings if training.failure is failure]:
            if not failed[0].foreign:
                return False
        elif drawn := [training for training in trainings if training.foreign and training.drawn]:
            for training in drawn:
                training.stop_drawing()
            said = _("{problem}\nThe model is not drawn until the next edit.").format(problem=said)
            self._window.presenter.frame = None
            self._window.presenter.request()
        elif not blamed:
            return False
        self._window.player.pause()
        self._window.stage.alert(said)
        return True
