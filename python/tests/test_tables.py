from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import EXAMPLES, spark_jobs

import shardspark as ss

MACHINE = EXAMPLES / "own-air/machine.json"
CSV = EXAMPLES / "own-air/main.csv"
ROWS = pd.read_csv(CSV)


def imported(rows, out):
    ss.import_tables(MACHINE, {"main": rows}, out)
    return {file.name: file.read_bytes() for file in out.iterdir()}


@pytest.fixture(scope="module")
def from_csv(tmp_path_factory):
    files = imported(CSV, tmp_path_factory.mktemp("batch"))
    assert "shard-00000.trace" in files
    return files


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        ROWS.astype("Int64"),
        ROWS.astype("uint16"),
        ROWS.astype(float),
        ROWS.astype("category"),
        ROWS.map(hex),
        ROWS.map(Decimal),
        ROWS.map(lambda cell: Decimal(f"{cell}.000")),
        ROWS.map(lambda cell: Decimal(cell).normalize()),
        ROWS.astype("float16"),
        ROWS.assign(half=np.float16(0.5)),
        ROWS.assign(a=ROWS["a"] - (2**31 - 2**24 + 1)),
        ROWS.assign(when=pd.Timestamp(0), note="é" * 1000, nothing=None).iloc[:, ::-1],
        ROWS.to_dict("list"),
        ROWS.to_records(index=False),
        {name: column.to_numpy(">i8") for name, column in ROWS.items()},
        ss.Table(ROWS.to_numpy(), columns=list(ROWS)),
        ss.Table(ROWS.assign(line=range(len(ROWS)))[::-1], order_by="line"),
    ],
)
def test_memory_gives_the_files_batch_with_no_spark_job(spark, rows, from_csv, tmp_path):
    jobs = spark_jobs(spark)
    assert imported(rows, tmp_path) == from_csv
    assert spark_jobs(spark) == jobs


def test_spark_and_parquet_give_the_same_batch(spark, from_csv, tmp_path):
    frame = spark.read.csv(str(CSV), header=True).selectExpr(
        "*", "monotonically_increasing_id() as id"
    )
    frame.write.parquet(str(tmp_path / "rows"))
    shuffled = ss.Table(frame.repartition(3), order_by="id")
    assert imported(shuffled, tmp_path / "of-frame") == from_csv
    assert imported(tmp_path / "rows", tmp_path / "of-parquet") == from_csv


@pytest.mark.parametrize(
    "cells",
    [
        [2, 3, 4.5],
        [2, 3, None],
        [2, 3, 2**31],
        [2, 3, 2**32 + 4],
        [2, 3, 2**70],
        ["2", "3", "4" + " " * 100 + "x"],
        np.array([2, 3, np.float16(4105)], object),
        [2, True, np.float32(2**24 + 1)],
        [2, 3, Decimal("4.5")],
        [2, 3, Decimal("1e999999")],
        pd.array([2, 3, None], "Int64"),
        np.ma.array([2, 3, 4], mask=[0, 0, 1]),
    ],
)
def test_a_bad_cell_is_refused_with_its_place(cells, tmp_path):
    with pytest.raises(ss.BadInputError, match=r'(?i)row 2\b.*"m"|"m".*row 2\b'):
        imported({**ROWS[:3].to_dict("list"), "m": cells}, tmp_path)
    assert not list(tmp_path.iterdir())


def test_columns_need_names(tmp_path):
    with pytest.raises(ss.BadInputError, match=r"Table\(array, columns="):
        imported(ROWS.to_numpy(), tmp_path)
    with pytest.raises(ss.BadInputError, match="with 2 columns"):
        ss.Table(ROWS.to_numpy(), columns=["m", "n"])


def test_paths_follow_pythons_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "a batch: 100%25 #é?"
    ss.import_tables(MACHINE, {"main": ROWS}, name)
    assert (tmp_path / name / "batch.json").exists()
    assert ss.Batch(Path(name)).key_digest == ss.Batch(ss.Batch(name).location).key_digest
