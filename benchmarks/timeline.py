"""Draws how busy each prover keeps the card during one request, on one axis of time."""

from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

SLOT_SECONDS = 12


@dataclass(frozen=True)
class Timeline:
    seconds: float
    busy: list[tuple[float, float]]
    """Each sample's seconds from the request's start, and its share of time in kernels."""


def draw(timelines: dict[str, Timeline], file: Path) -> None:
    figure = Figure(figsize=(8, 2.6), layout="constrained")
    rows = figure.subplots(len(timelines), sharex=True, squeeze=False)[:, 0]
    for index, (axes, (prover, timeline)) in enumerate(zip(rows, timelines.items(), strict=True)):
        times = [time for time, _ in timeline.busy]
        percents = [100 * share for _, share in timeline.busy]
        axes.axvspan(0, timeline.seconds, color=f"C{index}", alpha=0.15, linewidth=0)
        axes.fill_between(times, percents, color=f"C{index}", linewidth=0)
        axes.axvline(SLOT_SECONDS, color="black", linestyle=":")
        axes.set_title(f"{prover}: {timeline.seconds:.1f} s", loc="left")
        axes.set(ylim=(0, 100), yticks=[0, 100], ylabel="Busy, %")
        axes.margins(x=0)
        axes.spines[["top", "right"]].set_visible(False)
    rows[-1].set_xlabel(
        "Seconds from the request to the proof. The dotted line is Ethereum's slot."
    )
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "shardspark"}):
        figure.savefig(file, metadata={"Date": None, "Creator": None})
