"""Plots of a summary's tables and of a run's cycles. They leave pyplot's state alone."""

import base64
import io
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter

from shardspark._html import BETWEEN_STEPS, duration

_BLUE, _PALE_BLUE, _GREY = "#2f6fb5", "#9cc2e8", "#d9dde2"
_STEP_COLOURS = {
    BETWEEN_STEPS: _GREY,
    "expand": "#a678b8",
    "read": "#e69f00",
    "prove": _BLUE,
    "verify": "#2a9d78",
    "write": "#d5572a",
}
_MOST_BARS = 20
_LONGEST_LABEL = 48
_MOST_LANES = 48
_MOST_VECTOR_BOXES = 2000

_Box = list[tuple[float, float]]


class Plot(Figure):
    """A figure that shows itself in a notebook."""

    def _repr_svg_(self) -> str:
        svg = io.StringIO()
        # Text stays text, so the browser's fonts supply the glyphs that Matplotlib's lack.
        with mpl.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            self.savefig(svg, format="svg", metadata={"Date": None})
        return svg.getvalue()

    def _data_uri(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self._repr_svg_().encode()).decode()


def cells(chips: pd.DataFrame) -> Plot:
    names, sizes = list(chips["chip"]), list(chips["cells"])
    return _largest("Cells by chip", "chips", names, sizes, "{:,}".format)


def cycles(functions: Mapping[str, int]) -> Plot:
    """The bars show shares, because a sampled count would look exact."""
    names, sizes = [_without_paths(name) for name in functions], list(functions.values())
    whole = sum(sizes)
    title = f"{whole:,} cycles, by function"
    return _largest(title, "functions", names, sizes, lambda size: f"{size / whole:.1%}")


def _without_paths(function: str) -> str:
    """Rust's `<a::B as c::D>::e::f` as `<B as D>::e::f`, and `a::b::c` as `b::c`."""
    short = re.sub(r"(\w+::)+(?=[A-Z])", "", function)
    return re.sub(r"^(\w+::)+(?=\w+::\w)", "", short)


def _largest(
    title: str, things: str, names: list[str], sizes: list[int], shown: Callable[[int], str]
) -> Plot:
    """The sizes are in falling order."""
    colours = [_BLUE] * len(names)
    if len(names) > _MOST_BARS + 1:
        names[_MOST_BARS:] = [f"{len(names) - _MOST_BARS} more {things}"]
        sizes[_MOST_BARS:] = [sum(sizes[_MOST_BARS:])]
        colours[_MOST_BARS:] = [_GREY]
    figure, axes = _rows(title, len(names))
    axes.bar_label(
        axes.barh(range(len(names)), sizes, color=colours),
        [shown(size) for size in sizes],
        padding=4,
    )
    _name_rows(axes, range(len(names)), names)
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.margins(x=0.24)
    return figure


def stages(times: pd.DataFrame) -> Plot:
    figure, axes = _rows("Time by stage", len(times))
    colours = [_BLUE if is_step else _PALE_BLUE for is_step in times["is_step"]]
    axes.bar_label(
        axes.barh(range(len(times)), times["millis"] / 1000, color=colours),
        [duration(millis) for millis in times["millis"]],
        padding=4,
    )
    _name_rows(axes, range(len(times)), times["name"])
    _legend(figure, {"step of a task": _BLUE, "stage within prove": _PALE_BLUE})
    axes.set_xlabel("seconds, over all shards")
    axes.margins(x=0.12)
    return figure


def timeline(shards: list[dict[str, Any]]) -> Plot:
    boxes: dict[str, list[_Box]] = {step: [] for step in _STEP_COLOURS}
    middles: dict[str, float] = {}
    top = 0.0
    for executor, tasks in _by_executor(shards).items():
        lanes = _lanes(tasks)
        for task, lane in zip(tasks, lanes, strict=True):
            for step, start, end in _spans(task):
                boxes[step].append(_box(start, end, top + lane))
        middles[executor] = top + max(lanes) / 2
        top += max(lanes) + 1.5
    figure, axes = _rows("Executors' timeline", top)
    for step, colour in _STEP_COLOURS.items():
        many = len(boxes[step]) > _MOST_VECTOR_BOXES
        axes.add_collection(PolyCollection(boxes[step], facecolors=colour, rasterized=many))
    every = len(middles) // _MOST_LANES + 1
    _name_rows(axes, list(middles.values())[::every], list(middles)[::every])
    _legend(figure, {step: colour for step, colour in _STEP_COLOURS.items() if boxes[step]})
    axes.autoscale(axis="x")
    axes.set_xlim(left=0)
    axes.set_xlabel("seconds from the job's start")
    return figure


def _by_executor(shards: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    tasks = defaultdict(list)
    for shard in sorted(shards, key=lambda shard: shard["timeline"]["start"]):
        tasks[shard["usage"].get("executor", "")].append(shard)
    by_number = sorted(tasks, key=lambda name: (len(name), name))
    return {f"executor {name}" if name.isdigit() else name: tasks[name] for name in by_number}


def _lanes(tasks: list[dict[str, Any]]) -> list[int]:
    """For each task, in order of their starts, the first lane that is free by then."""
    ends: dict[int, float] = {}
    lanes = []
    for task in tasks:
        free = (lane for lane, end in ends.items() if end <= task["timeline"]["start"])
        lanes.append(next(free, len(ends)))
        ends[lanes[-1]] = task["timeline"]["end"]
    return lanes


def _spans(task: dict[str, Any]) -> Iterable[tuple[str, float, float]]:
    starts, millis = task["timeline"], task.get("millis", {})
    yield BETWEEN_STEPS, starts["start"], starts["end"]
    for step in _STEP_COLOURS.keys() & starts.keys() & millis.keys():
        yield step, starts[step], starts[step] + millis[step]


def _box(start_millis: float, end_millis: float, middle: float) -> _Box:
    left, right, low, high = start_millis / 1000, end_millis / 1000, middle - 0.4, middle + 0.4
    return [(left, low), (right, low), (right, high), (left, high)]


def _rows(title: str, count: float) -> tuple[Plot, Axes]:
    figure = Plot(figsize=(9, 1.2 + 0.26 * min(count, _MOST_LANES)), layout="constrained")
    axes = figure.add_subplot()
    axes.set_title(title, loc="left", fontweight="bold")
    axes.set_ylim(max(count, 1) - 0.3, -0.7)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    axes.grid(axis="x", color="#eceef1")
    axes.set_axisbelow(True)
    if not count:
        axes.text(0.5, 0.5, "Nothing was recorded.", ha="center", transform=axes.transAxes)
    return figure, axes


def _name_rows(axes: Axes, places: Sequence[float], names: Iterable[str]) -> None:
    axes.set_yticks(places, [_label(name) for name in names], parse_math=False, usetex=False)


def _label(name: str) -> str:
    """XML has no room for some characters that cannot be printed."""
    text = "".join(letter if letter.isprintable() else "\ufffd" for letter in name)
    half = _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"


def _legend(figure: Figure, colours: dict[str, str]) -> None:
    patches = [Patch(color=colour, label=label) for label, colour in colours.items()]
    figure.legend(
        handles=patches, loc="outside lower center", ncols=len(_STEP_COLOURS), frameon=False
    )
