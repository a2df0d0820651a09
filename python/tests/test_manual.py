import re

from conftest import EXAMPLES

from _shardspark_home import BUNDLE


def test_the_recipe_for_typed_values_gives_what_sp1_writes():
    manual = (EXAMPLES.parent / "docs/notebooks.md").read_text(encoding="utf-8")
    (recipe,) = re.findall(r"(?s)```python\n(import struct\n.*?)```", manual)
    names = {}
    exec(recipe, names)  # noqa: S102
    sp1s = (BUNDLE / "bridges/sp1/tests/guests/transfer.hex").read_text()
    assert names["transfer"] == bytes.fromhex(sp1s)
