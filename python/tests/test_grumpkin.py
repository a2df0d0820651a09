from dataclasses import replace

import pytest

import shardspark as ss
from shardspark import grumpkin

BASE = 21888242871839275222246405745257275088548364400416034343698204186575808495617
ORDER = 21888242871839275222246405745257275088696311157297823662689037894645226208583
VALUES = [n * n - 2 for n in range(16)]


def elements(file):
    data = file.read_bytes()
    return [int.from_bytes(data[at : at + 32], "little") for at in range(0, len(data), 32)]


def add(a, b):
    if a is None or b is None:
        return a or b
    rise, run = (3 * a[0] ** 2, 2 * a[1]) if a == b else (b[1] - a[1], b[0] - a[0])
    slope = rise * pow(run, -1, BASE)
    x = (slope**2 - a[0] - b[0]) % BASE
    return x, (slope * (a[0] - x) - a[1]) % BASE


@pytest.fixture(scope="module")
def scalars(spark, tmp_path_factory):
    file = tmp_path_factory.mktemp("grumpkin") / "scalars"
    rows = spark.range(16).selectExpr("id", "id * id - 2 as `the.value`").repartition(3)
    assert grumpkin.write_scalars(rows, "the.value", file, order_by="id") == 16
    return file


def test_a_column_is_written_in_order(scalars):
    assert elements(scalars) == [value % ORDER for value in VALUES]
    assert [file.name for file in scalars.parent.iterdir()] == ["scalars"]


def test_pedersen(scalars, tmp_path):
    grumpkin.write_bases(16, tmp_path / "bases", domain=2**200)
    coordinates = elements(tmp_path / "bases")
    total = None
    for value, x, y in zip(VALUES, coordinates[::2], coordinates[1::2], strict=True):
        for _ in range(abs(value)):
            total = add(total, (x, y if value > 0 else BASE - y))
    assert grumpkin.msm(scalars, tmp_path / "bases") == total


def test_opens_a_leaf(scalars):
    tree = {"root": grumpkin.merkle_root(scalars, arity=4), "leaves": 16, "arity": 4}
    opening = grumpkin.open_leaf(scalars, 9, arity=4)
    assert (opening.leaf, opening.siblings[:3]) == (79, (62, 98, 119))
    assert grumpkin.verify_leaf(opening, **tree)
    assert not grumpkin.verify_leaf(replace(opening, leaf=80), **tree)
    assert not grumpkin.verify_leaf(replace(opening, index=8), **tree)
    with pytest.raises(ss.BadInputError, match="16"):
        grumpkin.merkle_root(scalars, arity=8)


def text_column(spark, *cells):
    rows = ", ".join(f"('{key}', '{cell}')" for key, cell in cells)
    return spark.sql(f"select * from values {rows} as rows(key, cell)")


def test_text_reaches_the_groups_order_across_partitions(spark, tmp_path):
    rows = text_column(spark, ("c", ORDER - 1), ("a", hex(2**250)), ("b", 1 - ORDER))
    spark.conf.set("spark.sql.adaptive.enabled", False)  # It would make one partition.
    try:
        grumpkin.write_scalars(rows, "cell", tmp_path / "scalars", order_by="key")
    finally:
        spark.conf.unset("spark.sql.adaptive.enabled")
    assert elements(tmp_path / "scalars") == [2**250, 1, ORDER - 1]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (("b", ORDER), '"key" = "b", column "cell": .* is past the modulus'),
        (("b", 0.5), "0.5 is a fraction"),
        (("a", 2), 'tie in the order, at "key" = "a"'),
    ],
)
def test_a_refused_column_leaves_no_file(spark, second, message, tmp_path):
    rows = text_column(spark, ("a", 1), second)
    with pytest.raises(ss.BadInputError, match=message):
        grumpkin.write_scalars(rows, "cell", tmp_path / "scalars", order_by="key")
    assert not list(tmp_path.iterdir())
