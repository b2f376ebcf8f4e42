"""Errors whose message is meant for the user. This module imports nothing from the project."""

import traceback


class NajimiError(Exception):
    """Something the user can put right. The message names the cause."""


class InputError(NajimiError, ValueError):
    """An argument, a setting or a file cannot be used."""


class HeldError(InputError):
    """Another operator has the thread."""


class GoneError(InputError):
    """What was asked about has been dealt with or removed."""


class ChangedError(InputError):
    """A purge would no longer remove exactly what its preview showed, so it removed nothing."""


class ModelError(NajimiError):
    """A model could not be loaded, did not answer in time, or gave an unusable answer."""


class StoreError(NajimiError):
    """The data folder cannot be read or written as asked."""


class OutageError(ModelError):
    """The provider cannot be used just now, whatever it is asked."""


def cause(error: Exception) -> str:
    """Only our own errors are written for the log. Others may quote the customer."""
    if isinstance(error, NajimiError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {frame.filename}:{frame.lineno}"
