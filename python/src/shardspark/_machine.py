"""Own AIRs. Java's builder checks them and writes their file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, SupportsIndex, TypeAlias

from shardspark import _jvm
from shardspark._expression import Equation, Expression, lift
from shardspark._jvm import Java

_AIR = "org.shardspark.air."
_Term: TypeAlias = Expression | SupportsIndex
MachineFile: TypeAlias = str | os.PathLike[str]


class Machine:
    """An own AIR: chips whose rows satisfy constraints and look each other up.

    >>> machine = Machine("Squares")
    >>> main = machine.chip("main")
    >>> x, y = main.columns("x", "y")
    >>> main.constrain("y is the square", y == x**2)

    `system` asks for a proof system, and so fixes the field. Without it, the machine gets SP1's
    if that can prove it, and otherwise OpenVM's. What the system cannot prove is refused by its
    name when the machine is used.
    """

    def __init__(self, name: str, *, system: Literal["sp1", "openvm"] | None = None) -> None:
        self._name = _jvm.name(name)
        self._system = system
        self._public_values: dict[str, Expression] = {}
        self._links: list[tuple[Expression, Expression, dict[str, int]]] = []
        self._chips: list[Chip] = []

    def chip(self, name: str) -> Chip:
        """Adds a chip, which has no columns yet."""
        self._chips.append(Chip(_new(name, "chip", (chip.name for chip in self._chips))))
        return self._chips[-1]

    def public_value(self, name: str) -> Expression:
        """Adds a value that each shard has, that its proof shows, and that any chip may read."""
        self._public_values[name] = Expression(_new(name, "public value", self._public_values))
        return self._public_values[name]

    def link(
        self,
        start: Expression,
        end: Expression,
        *,
        first: SupportsIndex | None = None,
        last: SupportsIndex | None = None,
    ) -> None:
        """Requires that each shard's public value `start` is the `end` of the shard before it.

        `first` fixes the first shard's `start`, and `last` the last shard's `end`. Without them,
        those are the prover's choice. The shards of a machine with a link are one run, and none
        can be left out, repeated or moved.
        """
        for value in start, end:
            if not any(value is public for public in self._public_values.values()):
                raise ValueError(
                    f"A link joins two public values of its machine, and {value!r} is none."
                    " Give what Machine.public_value has returned."
                )
        ends = {"first": first, "last": last}
        fixed = {which: _jvm.int32(value) for which, value in ends.items() if value is not None}
        self._links.append((start, end, fixed))

    @property
    def name(self) -> str:
        return self._name

    @property
    def system(self) -> str:
        """The proof system of the machine as it is now: "sp1" or "openvm"."""
        return str(_jvm.call(lambda: self._build().system()))

    @property
    def modulus(self) -> int:
        """The prime of that system's field."""
        return int(_jvm.call(lambda: self._build().modulus()))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the machine file on this computer, over any that is there."""
        text = _jvm.call(lambda: self._build().toJson())
        Path(path).expanduser().write_text(text, encoding="utf-8")

    def _build(self) -> Java:
        builder = _jvm.type_of(_AIR + "Machine").builder(self._name).system(self._system or "")
        public = self._public_values.items()
        made = _Translation({id(value): builder.publicValue(name) for name, value in public})
        for start, end, fixed in self._links:
            link = builder.link(made.of(start), made.of(end))
            for method, value in fixed.items():
                getattr(link, method)(value)
        for chip in self._chips:
            chip._add_to(builder.chip(chip.name), made)
        return builder.build()

    def __repr__(self) -> str:
        return f"Machine({self._name!r}, chips={[chip.name for chip in self._chips]})"


@dataclass(frozen=True, eq=False)
class _Lookup:
    method: str
    name: str
    bus: str
    multiplicity: Expression
    values: list[Expression]


class Chip:
    """One table of a machine, from `Machine.chip`.

    Its expressions read its own columns and the machine's public values. The selectors
    `first_row`, `last_row` and `transition` (all rows but the last) are 1 there and 0 elsewhere.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._columns: dict[str, tuple[bool, Expression]] = {}
        self._constraints: dict[str, Expression] = {}
        self._lookups: list[_Lookup] = []
        self.first_row = Expression("first_row", "firstRow", chip=self)
        self.last_row = Expression("last_row", "lastRow", chip=self)
        self.transition = Expression("transition", "transition", chip=self)

    @property
    def name(self) -> str:
        return self._name

    def column(self, name: str, *, preprocessed: bool = False) -> Expression:
        """Adds a column. A preprocessed one is the same in every shard, and part of the key."""
        cell = Expression(_new(name, "column", self._columns), chip=self)
        self._columns[name] = preprocessed, cell
        return cell

    def columns(self, *names: str, preprocessed: bool = False) -> list[Expression]:
        """Adds a column for each name, or none if one is refused."""
        taken = set(self._columns)
        for name in names:
            taken.add(_new(name, "column", taken))
        return [self.column(name, preprocessed=preprocessed) for name in names]

    def constrain(self, name: str, equation: Equation, *, when: Expression | None = None) -> None:
        """Requires an equation on every row, or on those where `when` is not zero."""
        if not isinstance(equation, Equation):
            raise TypeError(
                f'The constraint "{name}" is {equation!r}, which is no equation of expressions.'
                " Write it as left == right, with a column or a public value in it."
            )
        zero = self._own(name, equation._zero)
        guarded = zero if when is None else self._own(name, when) * zero
        self._constraints[_new(name, "constraint", self._constraints)] = guarded

    def send(self, bus: str, *values: _Term, multiplicity: _Term = 1, name: str = "") -> None:
        """Has each row send a tuple on a bus, `multiplicity` times.

        In each shard, a tuple must be received as often as it is sent. `name` is for reports.
        """
        self._look_up("send", name or bus, bus, [multiplicity, *values])

    def receive(self, bus: str, *values: _Term, multiplicity: _Term = 1, name: str = "") -> None:
        """Has each row receive a tuple that others send, `multiplicity` times.

        If that is a column that nothing else reads, leave it out of the chip's rows, and
        `import_tables` counts it.
        """
        self._look_up("receive", name or bus, bus, [multiplicity, *values])

    def _look_up(self, method: str, name: str, bus: str, terms: Sequence[_Term]) -> None:
        multiplicity, *values = (self._own(_jvm.name(name), term) for term in terms)
        self._lookups.append(_Lookup(method, name, _jvm.name(bus), multiplicity, values))

    def _own(self, user: str, term: _Term) -> Expression:
        expression = lift(term)
        if expression._chip is not None and expression._chip is not self:
            raise ValueError(
                f'"{user}" of the chip "{self._name}" reads {expression} of another chip,'
                f' "{expression._chip.name}". Connect chips with a lookup.'
            )
        return expression

    def _add_to(self, chip: Java, made: _Translation) -> None:
        for name, (preprocessed, cell) in self._columns.items():
            add = chip.preprocessedColumn if preprocessed else chip.column
            made.nodes[id(cell)] = add(name)
        for name, zero in self._constraints.items():
            chip.assertZero(name, made.of(zero))
        for lookup in self._lookups:
            values = [made.of(value) for value in lookup.values]
            add = getattr(chip, lookup.method)
            add(lookup.name, lookup.bus, made.of(lookup.multiplicity), values)

    def __repr__(self) -> str:
        return f"Chip({self._name!r}, columns={list(self._columns)})"


class _Translation:
    """Java's expression for each of ours, made once, so that Java sees what is shared."""

    def __init__(self, leaves: dict[int, Java]) -> None:
        self.nodes = leaves
        self.type = _jvm.type_of(_AIR + "Expression")

    def of(self, root: Expression) -> Java:
        pending = [root]  # A sum of n terms is n levels deep, which is too much for recursion.
        while pending:
            if missing := [each for each in pending[-1]._operands if id(each) not in self.nodes]:
                pending += missing
            elif id(top := pending.pop()) not in self.nodes:
                self.nodes[id(top)] = self._make(top)
        return self.nodes[id(root)]

    def _make(self, expression: Expression) -> Java:
        if expression._value is not None:
            return self._constant(expression._value)
        if not expression._method:
            raise ValueError(f"{expression} is a public value of another machine.")
        receiver, *arguments = [self.nodes[id(each)] for each in expression._operands] or [
            self.type
        ]
        return getattr(receiver, expression._method)(*arguments)

    def _constant(self, value: int) -> Java:
        if value.bit_length() < 64:
            return self.type.constant(value)
        high, low = divmod(value, 2**62)
        return self._constant(high).times(self._constant(2**62)).plus(self._constant(low))


def java_machine(machine: Machine | MachineFile) -> Java:
    if isinstance(machine, Machine):
        return machine._build()
    file = _jvm.type_of("java.io.File")(str(Path(machine).expanduser().absolute()))
    return _jvm.type_of(_AIR + "Machine").load(file.toPath())


def _new(name: str, kind: str, taken: Iterable[str]) -> str:
    """Replacing the earlier one would let a loop drop constraints unseen."""
    if _jvm.name(name) in taken:
        raise ValueError(
            f'There is a {kind} "{name}" already. Choose another name or, to change it, run your'
            " code again from the line that makes the Machine."
        )
    return name
