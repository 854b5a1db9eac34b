"""Everything that one frame shows, for the window and for exports alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from algorithms import Learner, Step
from algorithms.core.i18n import _
from explorer.document.training import Training
from explorer.scenes.frame import Frame, Pending, Unavailable
from explorer.scenes.registry import views
from explorer.scenes.rows import centrepiece, rows_chart
from explorer.scenes.view import Chart, Control, Draw, Handle, Look, Secondary, View

_SLICE = 0.006


@dataclass
class Composition:
    look: Look
    stage: list[Chart] = field(default_factory=list)
    """What takes the plane's place, if anything does."""
    instead: Draw | None = None
    handles: list[Handle] = field(default_factory=list)
    linked: list[Chart] = field(default_factory=list)
    controls: Sequence[Control] = ()
    message: str = ""
    """Why the linked view is empty."""
    secondary: Secondary | None = None
    pending: bool = False
    """Something is still being worked out, so compose again soon."""

    def told(self, training: Training, frame: Frame | None, driven: bool) -> "Telling":
        """What to explain: the training, or the secondary run if that is ``driven``."""
        note = _("in standardised units") * training.problem.standardised
        own = training.learner
        inner = (getattr(own, name, None) for name in ("base", "estimator"))
        learners = own, *inner, frame and frame.learner
        rows = max(len(each.pseudocode) for each in learners if isinstance(each, Learner))
        if frame and driven and (run := self.secondary):
            place = _("{run} at training step {index}").format(run=run.title, index=frame.index)
            note = f"{run.title}  ·  {note}" if note else run.title if run.afresh else place
            return Telling(run.timeline.steps[self.look.secondary], run.pseudocode, note, rows)
        if frame is None:
            return Telling(None, own.pseudocode, note, rows)
        return Telling(frame.told, frame.learner.pseudocode, note, rows)


@dataclass(frozen=True)
class Telling:
    step: Step | None
    pseudocode: Sequence[str]
    note: str
    rows: int = 0
    """Lines of pseudocode to leave room for, so that stepping into a member moves no panel."""


def offered(frame: Frame) -> list[View]:
    """A demonstration has no data, so only its own family is asked."""
    own = (
        type(frame.learner).__module__.split(".")[1:2]
        if frame.problem.task == "demonstration"
        else []
    )
    return [view for view in views(*own) if view.offers(frame)]


def compose(
    training: Training,
    frame: Frame | None,
    view: View | None,
    look: Look,
    place: Callable[[Secondary], None],
) -> Composition:
    """``place`` puts a secondary run at the step to show."""
    result, on_plane = Composition(look), training.problem.on_plane
    views()  # brings in the learner's pictures
    try:
        if frame and view:
            result.controls = view.controls(frame, look)
            if secondary := view.secondary(frame, look):
                while not secondary.timeline.done:
                    secondary.timeline.driver.advance(_SLICE)
                    if secondary.timeline.steps:
                        break
                place(secondary)
                result.secondary, result.pending = secondary, not secondary.timeline.done
                result.look = look = look._replace(secondary=secondary.timeline.index)
            result.linked, result.stage = view.charts(frame, look), view.stage(frame, look)
            if on_plane:
                result.instead, result.handles = view.plane(frame, look), view.handles(frame, look)
    except Unavailable as reason:
        result.message, result.pending = str(reason), isinstance(reason, Pending)
    if not (on_plane or result.stage):
        if frame and view and view.joint:
            result.stage = own_picture(training, frame, "", Look(look.probe, row=look.row))
        elif training.fellows and result.linked and training.problem.targets:
            result.stage = result.linked  # such as trees, to be compared as diagrams
        elif frame:
            result.stage = centrepiece(frame.member, frame, look)
        elif training.problem.task != "demonstration":
            result.stage = [rows_chart(training.problem, None, look)]
    return result


def own_picture(training: Training, frame: Frame | None, view: str, look: Look) -> list[Chart]:
    """For a compared run that is not on the plane: the ``view`` of it, or else its first."""
    on_offer = [entry for entry in offered(frame) if not entry.joint] if frame else []
    chosen = next((entry for entry in on_offer if entry.name == view), next(iter(on_offer), None))
    return compose(
        training, frame, chosen, look, lambda run: run.timeline.seek(run.step_for(run.home))
    ).stage
