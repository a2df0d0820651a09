"""Execute and prove programs on Spark. Import, check, prove and verify batches, and look at all.

Settings are Spark's properties: `session().conf.set("spark.shardspark.device", "gpu")`.
A location is a Hadoop URI, a string with a path on Spark's default file system, or a `Path` on
this computer.
"""

from shardspark import grumpkin
from shardspark._batch import Batch, import_tables
from shardspark._errors import (
    BadInputError,
    ClusterError,
    GuestError,
    InvalidError,
    ShardsparkError,
)
from shardspark._execution import Execution
from shardspark._expression import Equation, Expression
from shardspark._machine import Chip, Machine
from shardspark._program import execute, prove
from shardspark._proof_file import ProofFile, verify_file
from shardspark._proofs import Proofs, compress, verify
from shardspark._report import Report
from shardspark._session import session
from shardspark._steps import commit, coset_dft
from shardspark._table import Table

__all__ = [
    "BadInputError",
    "Batch",
    "Chip",
    "ClusterError",
    "Equation",
    "Execution",
    "Expression",
    "GuestError",
    "InvalidError",
    "Machine",
    "ProofFile",
    "Proofs",
    "Report",
    "ShardsparkError",
    "Table",
    "commit",
    "compress",
    "coset_dft",
    "execute",
    "grumpkin",
    "import_tables",
    "prove",
    "session",
    "verify",
    "verify_file",
]
