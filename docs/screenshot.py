"""Retakes the README's picture from the real window."""

from pathlib import Path

import explorer
from algorithms import SVM
from explorer.document.generators import Recipe
from explorer.ui import theme

window = explorer.show(SVM(C=3), block=False)
window.resize(1366, 768)
window.use_theme(theme.LIGHT)
window.session.edit(window.session.state.with_source(Recipe(shape="moons", size=70, noise=0.25)))
window.finish()
clipped = [index for index, step in enumerate(window.steps) if "clipped" in step.text]
window.seek(clipped[-3])
window.grab().save(str(Path(__file__).with_name("screenshot.png")))
