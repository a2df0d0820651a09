"""Failures, by whose fault they are."""

from shardspark._report import Report


class ShardsparkError(Exception):
    """A failure, whose message gives the file or shard, the cause and the remedy."""


class InvalidError(ShardsparkError):
    """A proof or a trace is invalid. For a trace, `report` is what the check found."""

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report


class BadInputError(ShardsparkError, ValueError):
    """A machine, a table or a setting is wrong, or input cannot be read."""


class GuestError(BadInputError):
    """A program cannot run to its end on its input. The message ends with its last words."""


class ClusterError(ShardsparkError):
    """The cluster, the storage or a GPU failed. Another call may succeed."""
