"""The ``list`` command."""

from argparse import Namespace

from algorithms import DEMONSTRATIONS, LEARNERS, Learner
from algorithms.core.i18n import N_, _
from algorithms.core.parameters import Choice
from explorer.cli.progress import note
from explorer.document.built_in import DATA_SETS
from explorer.document.generators import SHAPES
from explorer.examples import examples
from explorer.files.learners import name_of
from explorer.files.own_learners import chosen, load_installed

_TASKS = {
    "classification": N_("classification", "task"),
    "regression": N_("regression", "task"),
    "clustering": N_("clustering", "task"),
    "projection": N_("projection", "task"),
    "demonstration": N_("demonstration", "task"),
}


def _describe(name: str, learner: Learner, in_full: bool) -> None:
    task = _(_TASKS.get(learner.task, learner.task))
    about = _("{title} ({task})").format(title=_(learner.title), task=task)
    print(f"{name}  {about}")
    for key, parameter in learner.parameters().items():
        value = getattr(learner, key)
        setting = f"{key}={name_of(value) if isinstance(value, Learner) else value}"
        choices = f" [{' | '.join(parameter.options)}]" if isinstance(parameter, Choice) else ""
        print(f"    {setting:28} {_(parameter.help if in_full else parameter.label)}{choices}")


def run(options: Namespace) -> None:
    if options.learner:
        _describe(options.learner, chosen(options.learner)(), in_full=True)
        return
    for skipped in load_installed():
        note(" ".join(skipped.split()))
    for name, kind in (*LEARNERS.items(), *DEMONSTRATIONS.items()):
        _describe(name, kind(), in_full=False)
    for heading, titles in (
        (_("Data sets, in place of FILE:"), {k: v.title for k, v in (DATA_SETS | SHAPES).items()}),
        (_("Examples, in place of LEARNER and FILE:"), {k: v.title for k, v in examples().items()}),
    ):
        print("\n" + heading)
        for name, title in titles.items():
            print(f"    {name:28} {_(title)}")
