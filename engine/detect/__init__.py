"""Detectors: one file for each kind, and the pipeline that runs them.

`memveil.engine.detect` is also the library's function, so import from here with `from ... import`.
"""
