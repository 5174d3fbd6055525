"""The bundle's entry point."""

import os
import sys

_TRIAL = "memveil.engine.detect.llm.trial"

if __name__ == "__main__":
    # A windowed program on Windows has no standard streams, and libraries write to them.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
    # A language model's first run is `python -m` in a process of its own, and here we are that Python.
    if sys.argv[1:3] == ["-m", _TRIAL]:
        from memveil.engine.detect.llm import trial

        sys.exit(trial.main(*sys.argv[3:]))
    from memveil.app.cli import main

    main()
