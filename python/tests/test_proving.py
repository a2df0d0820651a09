import logging
import os
import subprocess
import sys
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pyspark
import pytest
from conftest import EXAMPLES, interrupted_at, spark_jobs, squares, squares_tables

import shardspark as ss


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    return ss.import_tables(squares(), squares_tables(), tmp_path_factory.mktemp("batch"))


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    tables = squares_tables()
    tables["main"].loc[2, "x"] = 300
    return ss.import_tables(squares(), tables, tmp_path_factory.mktemp("broken"))


def test_uses_the_session_that_there_is(spark):
    assert ss.session() is spark


def test_proves_and_verifies(batch, tmp_path, caplog):
    assert batch.check()
    with caplog.at_level(logging.INFO, "shardspark"):
        proofs = ss.prove(batch, tmp_path)
    assert sum("[1/1] shard 0" in message for message in caplog.messages) == 1
    key = f"{batch.location}/verifying.key"
    verified = ss.verify(tmp_path, key=key)
    assert verified.key_digest == batch.key_digest
    assert (verified.program_key, verified.output) == (None, None)
    assert verified.statement.startswith("Verified 1 shard at 100 bits")
    assert verified.statement in verified._repr_html_()

    (timing,) = proofs.timings().to_dict("records")
    assert timing["executor"] == "driver"
    assert 0 < timing["zerocheck"] < timing["prove"] < timing["end"] - timing["start"]

    with pytest.raises(ss.InvalidError, match="machine is not that of"):
        ss.verify(tmp_path, machine=EXAMPLES / "own-air/machine.json")
    for machine in [squares(), f"{batch.location}/machine.json.gz"]:
        with pytest.raises(ss.BadInputError, match="preprocessed"):
            ss.verify(tmp_path, machine=machine)
        table = {"value": np.arange(256)}
        assert ss.verify(tmp_path, machine=machine, preprocessed={"bytes": table}).shard_count == 1
        table["value"][255] = -16
        with pytest.raises(ss.InvalidError, match="other preprocessed columns"):
            ss.verify(tmp_path, machine=machine, preprocessed={"bytes": table})
        assert ss.verify(tmp_path, machine=machine, key=key).public_values() == {}
        with pytest.raises(ss.InvalidError, match="another program"):
            ss.verify(tmp_path, machine=machine, key=EXAMPLES / "fibonacci/verifying.key")
    with pytest.raises(ss.BadInputError, match="no known zkVM"):
        ss.verify(tmp_path)
    with pytest.raises(ss.InvalidError, match="another program"):
        ss.verify(tmp_path, program_key="0x" + "0" * 64)
    proof = tmp_path / "shard-00000.proof"
    proof.write_bytes(proof.read_bytes()[:-1])
    with pytest.raises(ss.InvalidError, match="shard-00000") as failure:
        ss.verify(tmp_path, key=key)
    assert failure.value.report is None


def test_shards_with_public_values_and_the_next_row(tmp_path):
    machine = ss.Machine("Counter")
    main = machine.chip("main")
    n, step = main.column("n"), main.column("step", preprocessed=True)
    main.constrain("counts", n.next == n + step, when=main.transition)
    main.constrain("ends", n == machine.public_value("last"), when=main.last_row)
    rows = {"part": [0, 0, 0, 0, 1, 1, 1, 1], "n": [0, 1, 3, 6, 10, 11, 13, 16]}
    batch = ss.import_tables(
        machine,
        {"main": ss.Table(rows, shard_by="part")},
        tmp_path / "batch",
        preprocessed={"main": {"step": [1, 2, 3, 0]}},
        public_values=ss.Table({"part": [0, 1], "last": [6, 16]}, shard_by="part"),
    )
    assert batch.prove(tmp_path / "proofs").public_values(shard=np.int64(1)) == {"last": 16}
    second = batch.trace("main", shard=1).orderBy("_row").collect()
    assert [(row.n, row.step) for row in second] == [(10, 1), (11, 2), (13, 3), (16, 0)]


def test_a_counted_table_blames_the_row_whose_tuple_it_lacks(batch, tmp_path):
    traces = {"main": squares_tables()["main"], "bytes": {"value": range(256)}}
    assert ss.import_tables(squares(), traces, tmp_path).commit() == batch.commit()

    traces["main"].loc[2, "x"] = -4
    with pytest.raises(ss.BadInputError, match="overwrite"):
        ss.import_tables(squares(), traces, tmp_path)
    report = ss.import_tables(squares(), traces, tmp_path, overwrite=True).check()
    (imbalance,) = report.imbalances().to_dict("records")
    assert (imbalance["values"], imbalance["senders"]) == ((-4,), [("main", 2, "x is a byte", 1)])
    assert report.violations()["reads"].tolist() == [{"x": -4, "y": 9}]
    assert "<code>(-4)</code>" in report._repr_html_()


def test_a_link_joins_shards(tmp_path):
    machine = ss.Machine("Steps")
    opening, closing = machine.public_value("opening"), machine.public_value("closing")
    main = machine.chip("main")
    amount = main.column("amount")
    main.constrain("adds", opening + amount == closing)
    with pytest.raises(ValueError, match="amount is none"):
        machine.link(opening, amount)
    machine.link(opening, closing, first=0, last=np.int64(-2))
    rows = {"part": [0, 1], "opening": [0, 6], "amount": [5, -8], "closing": [5, -2]}
    table = ss.Table(rows, shard_by="part")

    report = ss.import_tables(machine, {"main": table}, tmp_path, public_values=table).check()

    assert report.broken_rules == [
        "Shard 1 does not fit the run: it has opening = 6, and shard 0 has closing = 5."
    ]


def test_sizes(batch):
    assert (batch.system, batch.security_bits) == ("sp1", 100)
    assert (batch.program_key, batch.cycles) == (None, None)
    (shard,) = batch.shards().itertuples()
    assert shard.cells == 4 * 2 + 256
    assert 0 < shard.lean_memory_bytes <= shard.memory_bytes
    chips = batch.chips().set_index("chip")
    sizes = ["shard", "height", "width", "preprocessed_width"]
    assert chips.loc[["main", "bytes"], sizes].to_numpy().tolist() == [[0, 4, 2, 0], [0, 256, 1, 1]]


def test_a_programs_batch_shows_its_key(batch):
    program = ss.Batch(EXAMPLES / "fibonacci")
    assert program.program_key.startswith("0x00a5a705")
    assert program.program_key in program._repr_html_()
    assert "Program</dt>" not in batch._repr_html_()


def test_check_finds_the_cell(broken):
    report = broken.check()
    assert not report
    (violation,) = report.violations().itertuples()
    assert (violation.chip, violation.row, violation.constraint) == ("main", 2, "y is the square")
    assert (violation.value, violation.reads) == (9 - 300**2, {"x": 300, "y": 9})
    imbalances = {row["values"]: row for row in report.imbalances().to_dict("records")}
    assert imbalances[300,]["senders"] == [("main", 2, "x is a byte", 1)]
    assert imbalances[3,]["surplus"] == -1
    assert imbalances[3,]["receivers"] == [("bytes", 3, "#0", 2)]
    assert report.constraint_counts()["rows"].tolist() == [1]
    assert report.bus_counts().to_dict("list") == {"bus": ["bytes"], "tuples": [2]}


def test_a_failed_proof_shows_the_report_and_no_java(broken, tmp_path):
    with pytest.raises(ss.InvalidError, match="y is the square") as failure:
        broken.prove(tmp_path)
    assert failure.value.report.violations()["row"].tolist() == [2]
    shown = "".join(traceback.format_exception(failure.value))
    assert "py4j" not in shown.lower()
    assert "org.shardspark" not in shown


def test_bad_input(spark, batch, tmp_path):
    with pytest.raises(ss.BadInputError, match="nowhere"):
        ss.Batch(tmp_path / "nowhere")
    with pytest.raises(ss.BadInputError, match="nowhere"):
        ss.import_tables(tmp_path / "nowhere", {}, tmp_path)
    with pytest.raises(ss.BadInputError, match="too large"):
        batch.commit(shard=2**40)
    with pytest.raises(TypeError, match="one string"):
        batch.trace(["main"])
    spark.conf.set("spark.shardspark.device", "abacus")
    try:
        with pytest.raises(ss.BadInputError, match="abacus"):
            batch.prove(tmp_path)
    finally:
        spark.conf.unset("spark.shardspark.device")


def test_steps(batch, broken):
    p = squares().modulus
    line = pd.DataFrame({"f": [1, 2], "g": [5, 0]})
    assert ss.coset_dft(line, shift=3).to_dict("list") == {"f": [7, p - 5], "g": [5, 5]}
    assert len(ss.coset_dft(line, log_blowup=2)) == 8
    assert len({ss.commit(line), ss.commit(line + 1), ss.commit(line, system="openvm")}) == 3
    assert len(batch.commit()) == 8
    assert batch.commit() != broken.commit()
    chunks = broken.zerocheck("main", chunk_rows=2)
    assert chunks[["first_row", "holds"]].to_numpy().tolist() == [[0, True], [2, False]]
    # The wrong cell is on an even row, which the sum at 0 takes.
    assert [any(total) for total in chunks["g(0)"]] == [False, True]
    assert not any(any(total) for total in chunks["g(1)"])


def test_an_interrupt_cancels_the_job(spark, tmp_path):
    shards = 64
    rows = pd.read_csv(EXAMPLES / "own-air/main.csv").merge(
        pd.DataFrame({"part": range(shards)}), how="cross"
    )
    traces = {"main": ss.Table(rows, shard_by="part")}
    batch = ss.import_tables(EXAMPLES / "own-air/machine.json", traces, tmp_path / "batch")
    job, tracker = spark_jobs(spark), spark.sparkContext.statusTracker()
    with interrupted_at("[1/"):
        batch.prove(tmp_path / "proofs")
    spark.sparkContext._jsc.sc().listenerBus().waitUntilEmpty()
    assert tracker.getJobInfo(job).status == "FAILED"
    assert 1 <= len(list((tmp_path / "proofs").glob("*.proof"))) < shards
    assert batch.check()


@pytest.mark.parametrize("variable", ["SPARK_REMOTE", "SPARK_CONNECT_MODE_ENABLED"])
def test_explains_itself_under_spark_connect(variable, monkeypatch):
    monkeypatch.setenv(variable, "1")
    with pytest.raises(ss.BadInputError, match=r"Spark Connect.*classic session"):
        ss.Batch(EXAMPLES / "fibonacci")


def test_the_jar_reaches_a_running_executor_and_a_batch_ends_with_its_spark(tmp_path):
    script = f"""
import shardspark as ss
from pyspark.sql import SparkSession

builder = SparkSession.builder.master("local-cluster[1,1,1024]")
builder.config("spark.ui.enabled", False).getOrCreate()
example = {str(EXAMPLES / "own-air")!r}
batch = ss.import_tables(example + "/machine.json", {{"main": example + "/main.csv"}}, "batch")
print(batch.prove("proofs").timings().executor[0])
ss.session().stop()
try:
    batch.check()
except ss.BadInputError as error:
    print(error)
"""
    home = tmp_path / "spark"  # A worker writes under its home.
    home.mkdir()
    for name in ["bin", "jars"]:
        (home / name).symlink_to(Path(pyspark.__file__).with_name(name))
    run = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={**os.environ, "SPARK_HOME": str(home), "SPARK_SCALA_VERSION": "2.13"},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert run.stdout.startswith("0\nThe Spark that this was opened on has stopped."), run.stderr
