import logging
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pyspark.sql import SparkSession

import shardspark as ss
from _shardspark_home import bridge_variables

EXAMPLES = Path(__file__).parents[2] / "examples"
os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")


@pytest.fixture(scope="session", autouse=True)
def spark() -> Iterator[SparkSession]:
    """A user's own session, which was started without the jar."""
    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", False)
    with builder.config("spark.sql.shuffle.partitions", 3).getOrCreate() as session:
        yield session


def squares(chip="main", column="y", constraint="y is the square", bus="bytes") -> ss.Machine:
    machine = ss.Machine("Squares of bytes")
    main = machine.chip(chip)
    x, y = main.columns("x", column)
    main.constrain(constraint, y == x**2)
    main.send(bus, x, name="x is a byte")
    table = machine.chip("bytes")
    table.receive(bus, table.column("value", preprocessed=True), multiplicity=table.column("uses"))
    return machine


def squares_tables(x=(3, 200, 3, 17)) -> dict[str, pd.DataFrame]:
    x = np.array(x)
    return {
        "main": pd.DataFrame({"x": x, "y": x**2}),
        "bytes": pd.DataFrame({"value": range(256), "uses": np.bincount(x, minlength=256)}),
    }


def spark_jobs(spark: SparkSession) -> int:
    return spark.sparkContext._jsc.sc().dagScheduler().numTotalJobs()


def needs_bridge(system: str) -> pytest.MarkDecorator:
    """No test waits for a bridge to be built."""
    name = f"shardspark-{system}"
    found = name in bridge_variables()["SHARDSPARK_BRIDGES"] or shutil.which(name)
    return pytest.mark.skipif(not found, reason=f"This needs {name} in SHARDSPARK_BRIDGES.")


@contextmanager
def interrupted_at(words: str) -> Iterator[None]:
    """Interrupts the block once a line of its progress has these words, and expects it to end."""

    class Interrupter(logging.Handler):
        def emit(self, record):
            if words in record.getMessage():
                os.kill(os.getpid(), signal.SIGINT)

    logger, handler = logging.getLogger("shardspark"), Interrupter()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    # As in a notebook. PySpark's own handler would cancel every job.
    pysparks = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGINT, pysparks)
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
