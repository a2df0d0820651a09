"""Import, check, prove and verify batches of shards on Spark, and look at them.

Settings are Spark's properties: `session().conf.set("spark.shardspark.device", "gpu")`.
A location is a Hadoop URI, a string with a path on Spark's default file system, or a `Path` on
this computer.
"""

from shardspark import grumpkin
from shardspark._batch import Batch, import_tables
from shardspark._errors import BadInputError, ClusterError, InvalidError, ShardsparkError
from shardspark._expression import Equation, Expression
from shardspark._machine import Chip, Machine
from shardspark._proof_file import ProofFile, verify_file
from shardspark._proofs import Proofs, verify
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
    "Expression",
    "InvalidError",
    "Machine",
    "ProofFile",
    "Proofs",
    "Report",
    "ShardsparkError",
    "Table",
    "commit",
    "coset_dft",
    "grumpkin",
    "import_tables",
    "session",
    "verify",
    "verify_file",
]
