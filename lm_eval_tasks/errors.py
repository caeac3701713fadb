"""The one exception that stands for a problem the user can fix."""


class BiasscopeError(Exception):
    """Bad input or an unusable model. The message names the cause and the place, and is shown without a traceback."""


class NothingToSteer(BiasscopeError):
    """No prompt of a run holds anything that its intervention edits."""
