"""The rival: what users write today, with scikit-learn and Matplotlib.

Run as a program, it takes a pickled estimator, a CSV file and the picture to write.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

GRID = 256


def axes_of(X):
    return [np.linspace(column.min() - 0.5, column.max() + 0.5, GRID) for column in X.T[:2]]


class Script:
    def __init__(self, X, y):
        self.X, self.y, (self.xs, self.ys) = X, y, axes_of(X)
        self.cells = np.column_stack([np.tile(self.xs, GRID), np.repeat(self.ys, GRID)])
        self.axes = None

    def result(self, estimator):
        """The predictions on the grid or, for a wide table, on its rows; or a projection of it."""
        if not hasattr(estimator, "predict"):
            return estimator.fit_transform(self.X)
        if self.X.shape[1] > 2:
            return estimator.fit(self.X, self.y).predict(self.X)
        return estimator.fit(self.X, self.y).predict(self.cells).reshape(GRID, GRID)

    def redraw(self, result):
        self.axes = self.axes or FigureCanvasAgg(Figure((9, 8), dpi=100)).figure.subplots()
        self.axes.clear()
        if on_plane := result.shape == (GRID, GRID):
            self.axes.contourf(self.xs, self.ys, result, alpha=0.3)
            self.axes.contour(self.xs, self.ys, result, [0.5])
        self.axes.scatter(*(self.X if on_plane else result).T, c=self.y)
        self.axes.figure.canvas.draw()


if __name__ == "__main__":
    from PIL import Image

    estimator, table, picture = map(Path, sys.argv[1:])
    rows = np.loadtxt(table, delimiter=",", skiprows=1)
    script = Script(rows[:, :-1], rows[:, -1])
    script.redraw(script.result(pickle.loads(estimator.read_bytes())))
    Image.fromarray(np.asarray(script.axes.figure.canvas.buffer_rgba())).save(picture)
