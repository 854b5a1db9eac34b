"""The window's commands that take something out of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from algorithms import InputError
from algorithms.core.i18n import _
from explorer.files.jobs import Job
from explorer.ui import dialogs, theme
from explorer.ui.keeper import Keeper
from explorer.ui.player import Player
from explorer.ui.presenter import Presenter
from explorer.ui.session import Session
from explorer.ui.stage import Stage

if TYPE_CHECKING:
    from explorer.ui.export.studio import Shot


class Exporter(QObject):
    """The writers are imported when they are first used, which keeps launch quick."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        player: Player,
        presenter: Presenter,
        stage: Stage,
        keeper: Keeper,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._player = window, session, player
        self._presenter, self._stage, self._keeper = presenter, stage, keeper

    def _trained(self) -> bool:
        self._player.pause()
        if not (steps := self._session.training.timeline.steps):
            self._stage.inform(_("Nothing has been trained yet."))
        return bool(steps)

    def _shot(self, subject: str) -> "Shot":
        from explorer.ui.export.studio import Shot

        viewing = self._presenter.viewing._replace(step=self._session.training.timeline.index)
        return Shot(self._session.training, viewing, subject, None, theme.current())

    def _copy(self, shot: "Shot") -> None:
        from explorer.ui.export.stills import image
        from explorer.ui.export.studio import Studio

        with Studio(shot._replace(patience=0.5)) as studio:
            QGuiApplication.clipboard().setImage(image(studio, studio.index))
        self._stage.inform(_("The picture is on the clipboard."))

    def copy_picture(self, subject: str) -> None:
        if self._trained():
            shot = self._shot(subject)
            self._copy(shot._replace(size=(2 * shot.pixels.width(), 2 * shot.pixels.height())))

    def copy_script(self) -> None:
        from explorer.files.script import script

        try:
            QGuiApplication.clipboard().setText(script(self._session.training.problem))
        except InputError as problem:
            self._keeper.complain(problem)
        else:
            self._stage.inform(_("A script that repeats this run is on the clipboard."))

    def write(
        self, title: str, ending: str, job: Callable[[Path], Job[object]], name: str, said: str = ""
    ) -> None:
        """Ask for a file, suggesting ``name``. ``said`` is the news afterwards, with a {file}."""

        def start(path: Path) -> None:
            news = (said or _("Saved {file}.")).format(file=path.name)
            dialogs.run(
                self._window,
                _("Exporting…"),
                job(path),
                lambda _result: self._stage.inform(news),
                self._keeper.complain,
            )

        kinds = f"{ending[1:].upper()} (*{ending})"
        dialogs.choose_file(self._window, title, kinds, start, name + ending)

    def figures(self, title: str, formats: tuple[str, ...]) -> None:
        """A picture, a film or a page, according to the ``formats``."""
        from explorer.ui.export.dialog import ExportDialog
        from explorer.ui.export.saving import PAGE, export

        if not self._trained():
            return
        training, player = self._session.training, self._player
        shot = self._shot(
            "plane"
            if (training.problem.on_plane and PAGE not in formats) or training.fellows
            else "both"
        )
        levels = [_("Step")] if player.driven else training.levels
        dialog = ExportDialog(self._window, title, formats, shot, player.timeline, levels)

        def accepted() -> None:
            self.write(
                title,
                dialog.format.value,
                partial(export, shot=dialog.shot, span=dialog.span),
                self._keeper.stem,
            )

        dialog.accepted.connect(accepted)
        if dialog.copy:
            dialog.copy.clicked.connect(lambda: self._copy(dialog.shot))
            dialog.copy.clicked.connect(dialog.reject)
        dialog.open()

    def table(self) -> None:
        from explorer.files.spreadsheets import save_table

        self.write(
            _("Export the table"),
            ".csv",
            partial(save_table, dataset=self._session.state.dataset),
            self._keeper.stem + " " + _("points"),
        )

    def log(self) -> None:
        from explorer.files.spreadsheets import save_log

        if self._trained():
            steps, names = list(self._player.timeline.steps), self._session.training.problem.names
            self.write(
                _("Export the step log"),
                ".csv",
                partial(save_log, steps=steps, names=names),
                self._keeper.stem + " " + _("steps"),
            )
