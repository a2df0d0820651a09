"""What a check has found."""

from typing import Any, NamedTuple

import pandas as pd

from shardspark import _html

_VIOLATION = ["shard", "chip", "row", "constraint", "expression", "value", "reads", "read_count"]
_IMBALANCE = [
    *["shard", "bus", "values", "surplus"],
    *["senders", "sender_count", "receivers", "receiver_count"],
]
_CONSTRAINT_COUNT = ["chip", "constraint", "rows", "first_shard", "first_row"]


class Use(NamedTuple):
    """One lookup on one row."""

    chip: str
    row: int
    lookup: str
    multiplicity: int


class Report:
    """The first few findings of each kind in full, and counts of all. It is true if it has none.

    A constraint, a lookup or a bus without a name is called by its number, as `#3`. A cell
    within 100,000,000 of the prime p is given as negative: -1 for p - 1.
    """

    def __init__(self, java: Any) -> None:
        self._valid = bool(java.valid())
        self._text = str(java.toString())
        self._violations = [_violation(each) for each in java.violations()]
        self._imbalances = [_imbalance(each) for each in java.imbalances()]
        self._constraints = [_constraint_count(each) for each in java.constraintCounts()]
        self._buses = [(_bus(each), each.tuples()) for each in java.busCounts()]
        self._rules = list(java.brokenRules())

    @property
    def valid(self) -> bool:
        return self._valid

    @property
    def broken_rules(self) -> list[str]:
        """Sentences on the rules across shards that are broken."""
        return list(self._rules)

    def violations(self) -> pd.DataFrame:
        """The first rows on which a constraint is `value` and not zero, with what it `reads`."""
        return pd.DataFrame(self._violations, columns=_VIOLATION)

    def imbalances(self) -> pd.DataFrame:
        """The first tuples that are sent `surplus` times more often than they are received.

        `senders` and `receivers` list the first few uses as (chip, row, lookup, multiplicity).
        """
        return pd.DataFrame(self._imbalances, columns=_IMBALANCE)

    def constraint_counts(self) -> pd.DataFrame:
        """For every constraint that fails, on how many rows it does, and where first."""
        return pd.DataFrame(self._constraints, columns=_CONSTRAINT_COUNT)

    def bus_counts(self) -> pd.DataFrame:
        """For every bus that does not balance, on how many tuples it does not."""
        return pd.DataFrame(self._buses, columns=["bus", "tuples"])

    def __bool__(self) -> bool:
        return self._valid

    def _repr_html_(self) -> str:
        headline = self._text.splitlines()[0]
        return _html.render("report.html", report=self, headline=headline)

    def __repr__(self) -> str:
        return self._text


def _violation(found: Any) -> tuple[Any, ...]:
    place = found.shard(), found.chip(), found.row(), _constraint(found)
    return *place, found.expression(), found.value(), dict(found.reads()), found.readCount()


def _imbalance(found: Any) -> tuple[Any, ...]:
    what = found.shard(), _bus(found), tuple(found.values()), found.surplus()
    senders = _uses(found.senders()), found.senderCount()
    return *what, *senders, _uses(found.receivers()), found.receiverCount()


def _constraint_count(count: Any) -> tuple[Any, ...]:
    return count.chip(), _constraint(count), count.rows(), count.firstShard(), count.firstRow()


def _uses(uses: Any) -> list[Use]:
    return [
        Use(use.chip(), use.row(), use.name() or f"#{use.lookup()}", use.multiplicity())
        for use in uses
    ]


def _constraint(found: Any) -> str:
    return str(found.name() or f"#{found.constraint()}")


def _bus(found: Any) -> str:
    return str(found.busName() or f"#{found.bus()}")
