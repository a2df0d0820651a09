import json

import numpy as np
import pytest
from conftest import squares

import shardspark as ss


@pytest.fixture
def machine():
    return ss.Machine("Test")


@pytest.fixture
def main(machine):
    return machine.chip("main")


@pytest.fixture
def x(main):
    return main.column("x")


def saved_chip(machine, tmp_path):
    machine.save(tmp_path / "machine.json")
    return json.loads((tmp_path / "machine.json").read_text())["chips"][0]


def test_saves_the_file_of_javas_builder(spark, tmp_path):
    squares().save(tmp_path / "machine.json")

    air = spark._jvm.org.shardspark.air
    builder = air.Machine.builder("Squares of bytes")
    main, table = builder.chip("main"), builder.chip("bytes")
    x, y = main.column("x"), main.column("y")
    main.assertZero("y is the square", y.minus(x.times(x)))
    main.send("x is a byte", "bytes", air.Expression.constant(1), [x])
    table.receive("bytes", "bytes", table.column("uses"), [table.preprocessedColumn("value")])
    assert (tmp_path / "machine.json").read_text() == builder.build().toJson()


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        (lambda x: 1 - x == -x, "1 - x - -x"),
        (lambda x: np.int64(3) * (x + 2) == 0, "3 * (x + 2)"),
        (lambda x: sum([x, x.next]) == 0, "x + next(x)"),
        (lambda x: x * x == x, "x * x - x"),
        (lambda x: x**3 == x**0, "x * x * x - 1"),
        (lambda x: x == 2**64 + 5, f"x - (4 * {2**62} + 5)"),
    ],
)
def test_operators(machine, main, x, equation, text, tmp_path):
    main.constrain("it", equation(x))
    assert saved_chip(machine, tmp_path)["constraints"] == [{"name": "it", "zero": text}]


def test_selectors_choose_openvm(machine, main, x, tmp_path):
    assert (machine.system, machine.modulus) == ("sp1", 2**31 - 2**24 + 1)
    main.constrain("starts", x == 1, when=main.first_row)
    main.constrain("counts", x.next == x + 1, when=main.transition)
    main.constrain("ends", x == machine.public_value("total"), when=main.last_row)
    assert (machine.system, machine.modulus) == ("openvm", 15 * 2**27 + 1)
    assert [each["zero"] for each in saved_chip(machine, tmp_path)["constraints"]] == [
        "firstRow() * (x - 1)",
        "transition() * (next(x) - (x + 1))",
        "lastRow() * (x - total)",
    ]


def test_shared_and_deep_expressions_stay_small(machine, main, x, tmp_path):
    doubled = x
    for _ in range(100):
        doubled += doubled
    main.constrain("doubles", doubled == 0)
    main.constrain("adds", sum([x] * 1500) == 0)
    assert len(json.dumps(saved_chip(machine, tmp_path))) < 15_000
    assert len(repr(doubled)) < 250


def test_javas_refusal_names_the_constraint():
    machine = ss.Machine("Test", system="sp1")
    main = machine.chip("main")
    main.constrain("too steep", main.column("x") ** 4 == 0)
    with pytest.raises(ss.BadInputError, match=r"too steep.*degree"):
        _ = machine.system


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda x: x == 0 or x == 1, "not a truth value"),
        (lambda x: x == x.next == 1, "not a truth value"),
        (lambda x: 1 if x else 0, "neither true nor false"),
        (lambda x: x * 0.5, "0.5 is of type float"),
        (lambda x: np.float64(2) * x, "float64"),
        (lambda x: x == "1", "of type str"),
        (lambda x: x.next.next, "Only a column"),
        (lambda x: x / 2, "no division"),
        (lambda x: x ^ 2, r"with \*\*"),
        (lambda x: ~x, "1 - b"),
        (lambda x: x * (x == 1), "Use a column"),
        (lambda x: x + [x, x], "several values"),  # noqa: RUF005
        (lambda x: x**-1, "exponent"),
        (lambda x: x < 256, "no order"),
        (lambda x: x != 0, "inverse"),
    ],
)
def test_slips(x, slip, message):
    with pytest.raises(TypeError, match=message):
        slip(x)


@pytest.mark.parametrize("equation", [lambda x: x - 1, lambda x: True])
def test_a_constraint_is_an_equation(main, x, equation):
    with pytest.raises(TypeError, match="left == right"):
        main.constrain("it", equation(x))


@pytest.mark.parametrize(
    "add",
    [
        lambda machine, main, x: machine.chip("it"),
        lambda machine, main, x: machine.public_value("it"),
        lambda machine, main, x: main.column("it"),
        lambda machine, main, x: main.constrain("it", x == 0),
    ],
)
def test_a_cell_that_is_run_again_is_refused_on_its_line(machine, main, x, add):
    add(machine, main, x)
    with pytest.raises(ValueError, match='"it" already'):
        add(machine, main, x)


def test_columns_are_added_together_or_not_at_all(main, x):
    with pytest.raises(ValueError, match='"x" already'):
        main.columns("y", "x")
    assert repr(main) == "Chip('main', columns=['x'])"


def test_a_chip_reads_only_its_own(machine, main, x):
    other = machine.chip("other")
    y = other.column("y")
    with pytest.raises(ValueError, match='x belongs to the chip "main", and y to another'):
        x + y
    with pytest.raises(ValueError, match='"it" of the chip "main" reads y of another'):
        main.constrain("it", y == 0)
    with pytest.raises(ValueError, match="reads x of another"):
        other.send("bus", y, multiplicity=x)
    main.constrain("it", x == ss.Machine("Other").public_value("total"))
    with pytest.raises(ValueError, match="total is a public value of another machine"):
        _ = machine.system
