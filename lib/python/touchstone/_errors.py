"""What the package raises and warns of."""

import warnings
from collections.abc import Iterable


class Error(Exception):
    """Bad input, or a request that cannot be met. The message says where, and why."""

    __module__ = "touchstone"


class DeviceUnavailable(Error):
    """The device that was asked for is not on this machine."""

    __module__ = "touchstone"


class InputWarning(UserWarning):
    """The picture was drawn, but without something that its input asked for."""

    __module__ = "touchstone"


def warn(messages: Iterable[str]) -> None:
    """Warns at the line that called the caller."""
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=3)
