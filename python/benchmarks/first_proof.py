"""Times the manual's own AIR from pandas to a verified proof, in a Spark that has run nothing."""

import tempfile
import time

import pandas as pd

import shardspark as ss


def prove_cubes(work: str) -> None:
    machine = ss.Machine("Cubes")
    main = machine.chip("main")
    x, y = main.columns("x", "y")
    main.constrain("y is the cube", y == x**3)
    rows = pd.DataFrame({"x": range(1000)}).assign(y=lambda rows: rows.x**3)
    ss.import_tables(machine, {"main": rows}, f"{work}/batch").prove(f"{work}/proofs")
    ss.verify(f"{work}/proofs", machine=machine)


if __name__ == "__main__":
    ss.session()
    for which in ["first", "second"]:
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            prove_cubes(folder)
            print(f"The {which} proof took {time.perf_counter() - start:.1f} s.")
