"""What a learner raises or warns about."""


class InputError(ValueError):
    """The data or a parameter cannot be used. The message names the cause."""


class TooManyPoints(InputError):
    """There are more points than ``Learner.max_points``; a sample of them would do."""


class ConvergenceWarning(UserWarning):
    """``fit`` returned the model of a run that did not finish as intended."""
