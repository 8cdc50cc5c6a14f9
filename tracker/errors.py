"""Failures that the user can act on. Each message names the cause, and any fix."""


class TrackerError(Exception):
    exit_status = 1


class InputError(TrackerError):
    """A file that the user wrote cannot be used."""


class UnknownModelError(TrackerError):
    """A name fits no model of the catalog."""


class NoReadingError(TrackerError):
    """A board lacks an open or a closed model, or data, on the day that was asked for."""


class UsageError(TrackerError):
    """A flag or a setting has a wrong value."""

    exit_status = 2


class SourceError(TrackerError):
    """A source did not answer, or answered with something that we will not store."""

    exit_status = 3


class UnreachableError(SourceError):
    """The host will answer no request for now, so its other files are not tried."""


class BusyError(TrackerError):
    """Another run holds the lock."""

    exit_status = 4
