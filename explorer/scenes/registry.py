"""Every linked view, in the order of its tab. Importing a scene also registers its picture."""

from explorer.scenes import (
    fits,
    landscape,
    perceptron,
    progress,
    roc,
    svm,
    tree_diagram,
    tree_sweep,
)
from explorer.scenes.view import View

__all__ = ["VIEWS", "fits"]

VIEWS: tuple[View, ...] = (
    perceptron.Weights(),
    svm.Pairs(),
    tree_diagram.Diagram(),
    tree_sweep.Impurity(),
    landscape.Landscape(),
    progress.Progress(),
    roc.Roc(),
)
