"""From the primal through the Lagrangian to the dual, with this step's numbers under each."""

import math
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.i18n import N_, _
from algorithms.kernel.model import TubeModel
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.kernel.support import KernelView, conditions
from explorer.scenes.marks import Boxes, Formula, Mark, Text
from explorer.scenes.view import Chart, Look, Page

_HEADING, _FORMULA, _NUMBERS = 24, 31, 27
_NORM = r"\frac{1}{2}{\Vert\mathbf{w}\Vert}^2"
_F = r"f(\mathbf{x}_i)"


class Stage(NamedTuple):
    heading: str
    formulas: tuple[str, ...]
    """``PHI`` stands for xᵢ or its image, and ``KAPPA`` for the product of two."""
    numbers: str


def _sum(under: str) -> str:
    return rf"\Sigma_{{{under}}}\,"


_S, _SS = _sum("i"), _sum("ij")
_PRIMAL = N_("1. The primal: a wide margin, with a price on slack")
_LAGRANGIAN = N_("2. The Lagrangian: a multiplier for each constraint")
_STATIONARY = N_("3. Its derivatives are 0 at the minimum")
_DUAL = N_("4. The dual: put those back in, and only α is left")
_KKT = N_("5. The KKT conditions close the gap")
_P = "P = {half} + {penalty} = {primal}"
_L = N_("with μ = C − α:  L = {half} + {priced:factor} = {dual}")
_D = "D = {linear} − {half:factor} = {dual}"
_GAP = "P − D = {primal} − {dual:factor} = {gap}"
_QUADRATIC = rf"\frac{{1}}{{2}} {_SS} \alpha_i \alpha_j y_i y_j\, KAPPA"
_W = rf"\mathbf{{w}} = {_S} \alpha_i y_i\, PHI, \quad {_S} \alpha_i y_i = 0"

SOFT = (
    Stage(
        _PRIMAL,
        (rf"\min\; P = {_NORM} + C\, {_S} \xi_i, \quad y_i {_F} \ge 1 - \xi_i, \;\; \xi_i \ge 0",),
        _P,
    ),
    Stage(_LAGRANGIAN, (rf"L = P + {_S} \alpha_i (1 - \xi_i - y_i {_F}) - {_S} \mu_i \xi_i",), _L),
    Stage(_STATIONARY, (rf"{_W}, \quad \alpha_i + \mu_i = C",), ""),
    Stage(_DUAL, (rf"\max\; D = {_S} \alpha_i - {_QUADRATIC}, \quad 0 \le \alpha_i \le C",), _D),
    Stage(_KKT, (rf"\alpha_i (y_i {_F} - 1 + \xi_i) = 0, \quad (C - \alpha_i)\, \xi_i = 0",), _GAP),
)
HARD = (
    Stage(
        N_("1. The primal: the widest margin that clears every point"),
        (rf"\min\; P = {_NORM}, \quad y_i {_F} \ge 1",),
        N_("P = {half}, and the least y·f(x) is {least}"),
    ),
    Stage(
        _LAGRANGIAN,
        (rf"L = {_NORM} + {_S} \alpha_i (1 - y_i {_F})",),
        "L = {half} + {priced:factor} = {dual}",
    ),
    Stage(_STATIONARY, (_W,), ""),
    Stage(_DUAL, (rf"\max\; D = {_S} \alpha_i - {_QUADRATIC}, \quad \alpha_i \ge 0",), _D),
    Stage(
        _KKT,
        (rf"\alpha_i (y_i {_F} - 1) = 0, \quad y_i {_F} \ge 1",),
        N_("the worst point is off by {breach}"),
    ),
)
_BEYOND = rf"\pm(y_i - {_F}) - \epsilon - \xi_i^\pm"
_BOTH = _sum(r"i,\pm")
TUBE = (
    Stage(
        N_("1. The primal: a flat fit, with a price on leaving the tube"),
        (
            rf"\min\; P = {_NORM} + C\, {_S} (\xi_i^+ + \xi_i^-)",
            rf"\pm(y_i - {_F}) \le \epsilon + \xi_i^\pm, \quad \xi_i^\pm \ge 0",
        ),
        _P,
    ),
    Stage(
        _LAGRANGIAN,
        (rf"L = P + {_BOTH} \alpha_i^\pm ({_BEYOND}) - {_BOTH} \mu_i^\pm \xi_i^\pm",),
        _L,
    ),
    Stage(
        _STATIONARY,
        (
            rf"\mathbf{{w}} = {_S} c_i\, PHI, \quad c_i = \alpha_i^+ - \alpha_i^-",
            rf"{_S} c_i = 0, \quad \alpha_i^\pm + \mu_i^\pm = C",
        ),
        "",
    ),
    Stage(
        _DUAL,
        (
            rf"\max\; D = {_S} (c_i y_i - \epsilon (\alpha_i^+ + \alpha_i^-))"
            rf" - \frac{{1}}{{2}} {_SS} c_i c_j\, KAPPA",
        ),
        _D,
    ),
    Stage(
        _KKT, (rf"\alpha_i^\pm ({_BEYOND}) = 0, \quad (C - \alpha_i^\pm)\, \xi_i^\pm = 0",), _GAP
    ),
)


def _numbers(frame: Frame) -> dict[str, Any]:
    found, model = conditions(frame), frame.member
    primal = found.half_norm + found.penalty

    def tidy(value: float) -> float:
        return 0.0 if abs(value) < 1e-12 * max(abs(found.linear), 1e-3) else value

    return {
        "half": found.half_norm,
        "penalty": tidy(found.penalty),
        "primal": primal,
        "priced": tidy(found.priced),
        "linear": found.linear,
        "dual": found.dual,
        "gap": tidy(primal - found.dual),
        "least": 1 - found.shortfall[model.basis.box > 0].max(),
        "breach": round(found.breach.max(), 12),
        "w": model.coef if model.plane else None,
        "b": model.intercept,
        "square": 2 * found.half_norm,
    }


class Derivation(KernelView):
    title = N_("Dual", "problem")
    rank = 12

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        model, numbers = frame.member, _numbers(frame)
        hard = model.basis.box.max() == math.inf
        stages = TUBE if isinstance(model, TubeModel) else HARD if hard else SOFT
        if model.plane:
            image, product = r"\mathbf{x}_i", r"\mathbf{x}_i\cdot\mathbf{x}_j"
            weights = "w = {w},  b = {b}"
        else:
            image, product = r"\phi(\mathbf{x}_i)", r"\kappa_{ij}"
            weights = N_("φ is never needed:  ||w||² = {square},  b = {b}")
        heights = [_HEADING + _FORMULA * len(stage.formulas) + _NUMBERS for stage in stages]
        tops = (-np.cumsum([0, *heights])).tolist()

        def draw(viewport: Viewport) -> list[Mark]:
            marks: list[Mark] = []
            for stage, top, bottom in zip(stages, tops, tops[1:], strict=False):
                if bottom > viewport.y1 or top < viewport.y0:
                    continue
                band = np.array([[0, viewport.x1 - 8, top - _HEADING + 3, top]])
                marks.append(Boxes(band, 0.1, width=0, tone="soft"))
                marks.append(Text((6, top - 10), _(stage.heading), (1, 0), loose=True, scale=0.95))
                for k, latex in enumerate(stage.formulas):
                    at = 8, top - _HEADING - _FORMULA * (k + 0.5)
                    marks.append(
                        Formula(at, latex.replace("PHI", image).replace("KAPPA", product), (1, 0))
                    )
                said = frame.say(stage.numbers or weights, **numbers)
                marks.append(Text((8, bottom + 16), said, (1, 0), tone="second", loose=True))
            return marks

        return [Chart(Page(0, sum(heights)), draw, title=frame.captioned(""))]


VIEWS = [Derivation()]
