"""The window, its panels and the canvas. It knows no learner by name."""

import PySide6.QtWidgets  # noqa: F401  (pyqtgraph uses whichever Qt binding is already imported)
