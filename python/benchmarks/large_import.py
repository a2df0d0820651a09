"""Imports a DataFrame on two executors, whose cells are more than the driver's heap could hold."""

import os
import tempfile
import time
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

import shardspark as ss

ROWS, COLUMNS, SHARDS = 10_000_000, 16, 4


def start_cluster(home: Path) -> SparkSession:
    """A worker writes under its home, so it gets one of its own."""
    for name in ["bin", "jars"]:
        (home / name).symlink_to(Path(pyspark.__file__).with_name(name))
    os.environ.update(SPARK_HOME=str(home), SPARK_SCALA_VERSION="2.13", SPARK_LOCAL_IP="127.0.0.1")
    builder = SparkSession.builder.master("local-cluster[2,1,2048]")
    memory = {"spark.driver.memory": "480m", "spark.executor.memory": "2g"}
    return builder.config(map={**memory, "spark.ui.enabled": False}).getOrCreate()


def measure(spark: SparkSession, out: Path) -> None:
    names = [f"c{i}" for i in range(COLUMNS)]
    machine = ss.Machine("Hashes")
    machine.chip("main").columns(*names)
    cells = [f"pmod(hash(id, {i}), 1000000000) as {name}" for i, name in enumerate(names)]
    rows = spark.range(ROWS).selectExpr("id", f"id % {SHARDS} as part", *cells)
    start = time.perf_counter()
    batch = ss.import_tables(machine, {"main": ss.Table(rows, order_by="id", shard_by="part")}, out)
    seconds = time.perf_counter() - start
    written = sum(file.stat().st_size for file in out.iterdir())
    heap = spark.conf.get("spark.driver.memory")
    print(f"{batch.shards()['cells'].sum():,} cells became {written:,} bytes in {seconds:.0f} s.")
    print(f"The driver's heap was {heap}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work, start_cluster(Path(work)) as session:
        measure(session, Path(work, "batch"))
