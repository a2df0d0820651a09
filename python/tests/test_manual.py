import re
import subprocess
import sys

from conftest import EXAMPLES, needs_bridge

from _shardspark_home import BUNDLE

MANUAL = EXAMPLES.parent / "docs/notebooks.md"


def test_the_recipe_for_typed_values_gives_what_sp1_writes():
    manual = MANUAL.read_text(encoding="utf-8")
    (recipe,) = re.findall(r"(?s)```python\n(import struct\n.*?)```", manual)
    names = {}
    exec(recipe, names)  # noqa: S102
    sp1s = (BUNDLE / "bridges/sp1/tests/guests/transfer.hex").read_text()
    assert names["transfer"] == bytes.fromhex(sp1s)


@needs_bridge("sp1")
def test_the_sessions_print_what_they_show(tmp_path):
    sessions = re.findall(r"(?s)```pycon\n(.*?)```", MANUAL.read_text(encoding="utf-8"))
    assert len(sessions) == 4
    (tmp_path / "sessions").write_text("\n".join(sessions), encoding="utf-8")
    (tmp_path / "examples").symlink_to(EXAMPLES)
    subprocess.run([sys.executable, "-m", "doctest", "sessions"], cwd=tmp_path, check=True)
