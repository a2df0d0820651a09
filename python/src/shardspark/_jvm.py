"""Calls to Shardspark's Java API, which can be interrupted and fail with a sentence."""

import functools
import json
import logging
import operator
import os
import re
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from pathlib import Path
from typing import Any, SupportsIndex, TypeAlias, TypeVar

from py4j.protocol import Py4JJavaError
from pyspark import InheritableThread, SparkContext
from pyspark.errors.exceptions.captured import IllegalArgumentException

from shardspark._errors import (
    BadInputError,
    ClusterError,
    GuestError,
    InvalidError,
    ShardsparkError,
)
from shardspark._progress import Progress, Unit
from shardspark._report import Report
from shardspark._session import session, start_jvm

Java: TypeAlias = Any
Location: TypeAlias = str | os.PathLike[str]
_T = TypeVar("_T")

_POLL_MILLIS = 100
_CANCEL_SECONDS = 10
_log = logging.getLogger("shardspark")


def call(work: Callable[[], _T]) -> _T:
    """Runs `work` on a thread of its own. An interrupt cancels its Spark jobs, and no others."""
    context = session().sparkContext
    tag = f"shardspark-{uuid.uuid4()}"

    def tagged() -> _T:
        context.addJobTag(tag)
        return work()

    return _interruptibly(tagged, lambda: context.cancelJobsWithTag(tag))


def call_without_spark(work: Callable[[], _T]) -> _T:
    """For `work` that needs only the jar. If there is no session, it starts none."""
    start_jvm()
    return _translating(work)


def follow(verb: str, start: Callable[[], Java], unit: Unit = "shard") -> Java:
    """Starts an `org.shardspark.Job`, shows its progress and returns its result.

    An interrupt cancels the job. The JVM must be running.
    """
    interrupted = threading.Event()

    def watch() -> Java:
        job, heard, ended = start(), 0, False
        while not ended:
            if interrupted.is_set():
                job.cancel()
            ended = job.waitFor(_POLL_MILLIS)
            lines = plain(job.messages(heard))
            heard += len(lines)
            done = job.cycles() if unit == "cycle" else job.shardsDone()
            progress.show(done, job.shardCount(), lines)
        return job.result()

    with closing(Progress(verb, unit)) as progress:
        return _interruptibly(watch, interrupted.set)


def _interruptibly(work: Callable[[], _T], cancel: Callable[[], None]) -> _T:
    """An interrupt in the middle of a call would break Py4J's connection, so a thread makes it."""
    outcome: Future[_T] = Future()

    def run() -> None:
        try:
            outcome.set_result(_translating(work))
        except BaseException as failure:  # noqa: BLE001 - The caller's thread raises it.
            outcome.set_exception(failure)

    def insist() -> None:
        # Spark cancels only the jobs that have been submitted, and `work` may have more.
        while not outcome.done():
            cancel()
            wait([outcome], _POLL_MILLIS / 1000)

    thread = InheritableThread if has_session() else threading.Thread
    try:
        thread(target=run, daemon=True).start()
        failure = outcome.exception()
    except KeyboardInterrupt:
        threading.Thread(target=insist, daemon=True).start()
        wait([outcome], _CANCEL_SECONDS)
        raise KeyboardInterrupt from None
    if isinstance(failure, ShardsparkError):
        raise failure.with_traceback(None)
    return outcome.result()


def has_session() -> bool:
    return SparkContext._active_spark_context is not None


def api() -> Java:
    return type_of("org.shardspark.Shardspark").on(session()._jsparkSession)


def type_of(name: str) -> Java:
    return getattr(SparkContext._jvm, name)


def hadoop() -> Java:
    """The session's configuration, or the one that a new session would have."""
    if has_session():
        return session().sparkContext._jsc.hadoopConfiguration()
    start_jvm()
    properties = type_of("org.apache.spark.SparkConf")()
    return type_of("org.apache.spark.deploy.SparkHadoopUtil").get().newConfiguration(properties)


def integers(nested_lists: Java) -> Any:
    """In one round trip, where iterating would take one for each integer."""
    return json.loads(nested_lists.toString())


def plain(collection: Java) -> Any:
    """A list or a map of strings and numbers, in one round trip."""
    return json.loads(_json_mapper().writeValueAsString(collection))


@functools.cache
def _json_mapper() -> Java:
    return type_of("com.fasterxml.jackson.databind.ObjectMapper")()


def int32(value: SupportsIndex) -> int:
    """For a larger one, Py4J would find no method."""
    if not -(2**31) <= operator.index(value) < 2**31:
        raise BadInputError(f"{value} is too large here. Give a number below 2^31.")
    return operator.index(value)


def name(value: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"A name is one string, and {value!r} is none.")
    return value


def resolve(location: Location) -> str:
    if isinstance(location, str) and (not location or hadoop().get("fs.defaultFS")[:5] != "file:"):
        return location
    return resolve_here(location)


def resolve_here(location: Location) -> str:
    """A URI, or a path on this computer. The JVM's working folder does not follow Python's."""
    if isinstance(location, str) and re.match(r"[\w+.-]+:/", location):
        return location
    return Path(location).expanduser().absolute().as_uri()


def _translating(work: Callable[[], _T]) -> _T:
    try:
        return work()
    except Py4JJavaError as error:
        _log.debug("%s", error)
        failure = _failure_of(error.java_exception)
    except IllegalArgumentException as error:  # As org.shardspark.air refuses a machine.
        failure = BadInputError(error._desc)
    raise failure  # Out here, it has no Java exception as its context.


def _failure_of(thrown: Java) -> ShardsparkError:
    if thrown.getClass().getName() != "org.shardspark.ShardsparkException":
        return ClusterError(thrown.toString().splitlines()[0])
    message, kind, found = thrown.getMessage(), thrown.kind().name(), thrown.report()
    if kind == "INVALID":
        return InvalidError(message, Report(found.get()) if found.isPresent() else None)
    if thrown.isGuestFault():
        return GuestError(message)
    return BadInputError(message) if kind == "BAD_INPUT" else ClusterError(message)
