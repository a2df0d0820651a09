"""A job's progress, as a bar on a terminal or in a notebook, and as lines of the log."""

import logging
from typing import Literal, TypeAlias

from tqdm.auto import tqdm

Unit: TypeAlias = Literal["shard", "cycle"]

_NEWS_LETTERS = 48
_log = logging.getLogger("shardspark")


class Progress:
    def __init__(self, verb: str, unit: Unit) -> None:
        self._bar = tqdm(
            desc=verb, unit=unit, unit_scale=unit == "cycle", disable=None, leave=False, miniters=0
        )

    def show(self, done: int, total: int, lines: list[str]) -> None:
        """`total` is 0 until it is known. The last line stays beside the bar."""
        for line in lines:
            _log.info("%s", line)
        bar = self._bar
        if bar.disable:
            return
        if total and not bar.total:
            # Only a reset changes the length of a notebook's bar.
            started = bar.start_t
            bar.reset(total)
            bar.start_t = started
        if lines:
            bar.set_postfix_str(lines[-1][:_NEWS_LETTERS], refresh=False)
        bar.update(done - bar.n)

    def close(self) -> None:
        self._bar.close()
