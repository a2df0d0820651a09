"""Pedersen and Merkle commitments on Grumpkin, made by the executors.

They work on files in ICICLE's layouts, which every executor must reach. A file that is written
must be absent, and appears whole or not at all. No value passes through the driver.
"""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

import pyspark.sql

from shardspark import _jvm
from shardspark._jvm import Java, Location
from shardspark._table import names

__all__ = [
    "Opening",
    "merkle_root",
    "msm",
    "open_leaf",
    "verify_leaf",
    "write_bases",
    "write_scalars",
]

_PACKAGE = "org.shardspark.grumpkin."


@dataclass(frozen=True)
class Opening:
    """The claim that a tree's leaf number `index` is `leaf`.

    `siblings` are the other children of each node above it, from the bottom up and left to right.
    """

    index: int
    leaf: int
    siblings: tuple[int, ...]


def write_scalars(
    rows: pyspark.sql.DataFrame, column: str, out: Location, *, order_by: str | Sequence[str]
) -> int:
    """Writes a column as a file of scalars, in ascending order of `order_by`. Returns how many."""
    if not isinstance(rows, pyspark.sql.DataFrame):
        raise TypeError("The rows are no Spark DataFrame. Make one with session().createDataFrame.")
    order = names(order_by)
    return int(_jvm.call(lambda: _cluster().scalars(rows._jdf, column, order, _jvm.resolve(out))))


def write_bases(count: int, out: Location, *, domain: int) -> None:
    """Writes the first points that `domain` hashes to. Nobody knows their logarithms."""
    _jvm.call(
        lambda: _cluster().hashToCurve(_big(domain), operator.index(count), _jvm.resolve(out))
    )


def msm(scalars: Location, points: Location) -> tuple[int, int]:
    """Σ scalars[i]·points[i] as (x, y), or (0, 0) for infinity.

    Over the points of `write_bases` it is a Pedersen commitment, which hides the scalars only if
    one of them is random.
    """

    def total() -> tuple[int, int]:
        point = _cluster().msm(_jvm.resolve(scalars), _jvm.resolve(points))
        return _int(point.x()), _int(point.y())

    return _jvm.call(total)


def merkle_root(scalars: Location, *, arity: int = 2) -> int:
    """Of the Poseidon tree over a power of `arity` scalars. The arity is 2, 4, 8 or 11."""
    return _jvm.call(lambda: _int(_cluster().merkle(_hash(arity), _jvm.resolve(scalars))))


def open_leaf(scalars: Location, index: int, *, arity: int = 2) -> Opening:
    """Opens one leaf of that tree. It hashes the whole file."""

    def prove() -> Opening:
        proof = _cluster().prove(_hash(arity), _jvm.resolve(scalars), operator.index(index))
        return Opening(proof.index(), _int(proof.leaf()), tuple(_jvm.integers(proof.siblings())))

    return _jvm.call(prove)


def verify_leaf(opening: Opening, *, root: int, leaves: int, arity: int = 2) -> bool:
    """Whether the opening leads to the root of a tree with so many leaves.

    Take `leaves` from where you take the root, and not from the prover: in a lower tree, an inner
    node would pass for a leaf.
    """

    def verify() -> bool:
        siblings = [_big(sibling) for sibling in opening.siblings]
        proof = _jvm.type_of(_PACKAGE + "MerkleProof")(opening.index, _big(opening.leaf), siblings)
        tree = _jvm.type_of(_PACKAGE + "MerkleTree").of(_hash(arity), operator.index(leaves))
        return bool(tree.verify(_big(root), proof))

    return _jvm.call(verify)


def _cluster() -> Java:
    return _jvm.api().grumpkin()


def _hash(arity: int) -> Java:
    return _jvm.type_of(_PACKAGE + "Poseidon").standard(_jvm.int32(arity))


def _big(value: int) -> Java:
    return _jvm.type_of("java.math.BigInteger")(str(value))


def _int(big: Java) -> int:
    return int(big.toString())
