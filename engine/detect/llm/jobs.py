"""Slow work runs in another thread, while the caller reports progress and can cancel."""

import time
from collections.abc import Callable
from concurrent.futures import Executor, wait
from threading import Event
from typing import TypeVar

from memveil.engine.detect.llm.errors import AnswerError
from memveil.engine.errors import CancelledError

T = TypeVar("T")

# Called between steps. It raises to stop the work.
Check = Callable[[], None]

POLL_SECONDS = 0.05


def attend(worker: Executor, job: Callable[[Check], T], seconds: float, tick: Check) -> T:
    """Run the job, and call `tick` in this thread until it ends. Waiting for the worker does not count as time."""
    abandoned = Event()

    def run() -> T:
        deadline = time.monotonic() + seconds

        def check() -> None:
            if abandoned.is_set():
                raise CancelledError
            if time.monotonic() > deadline:
                raise AnswerError(
                    f"The model took over {seconds:g} seconds, so the text was not checked. Raise llm.timeout_seconds."
                )

        check()
        return job(check)

    tick()
    future = worker.submit(run)
    try:
        while not wait([future], POLL_SECONDS).done:
            tick()
    finally:
        abandoned.set()
    return future.result()
