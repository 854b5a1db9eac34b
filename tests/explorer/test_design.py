"""What the import contracts cannot see: ``algorithms`` offers every learner by name."""

import ast
from pathlib import Path

import explorer
from algorithms import DEMONSTRATIONS, LEARNERS

SHARED = "cli/**/*.py", "document/**/*.py", "files/**/*.py", "ui/**/*.py", "scenes/*.py"


def spelt(node):
    """A name that is imported or looked up, or a string."""
    match node:
        case ast.alias(name=word) | ast.Attribute(attr=word) | ast.Constant(value=word):
            return word
    return None


def test_shared_code_names_no_learner():
    classes = LEARNERS.classes() | DEMONSTRATIONS.classes()
    learners = {*classes, *classes.values()}
    named = [
        (path.name, word)
        for pattern in SHARED
        for path in Path(explorer.__file__).parent.glob(pattern)
        for word in map(spelt, ast.walk(ast.parse(path.read_text("utf-8"))))
        if word in learners
    ]
    assert named == []
