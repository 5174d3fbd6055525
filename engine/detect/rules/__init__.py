"""Rules find what has a format. They are data, in resources/rules/; docs/rules.md has their format."""

from memveil.engine.detect.rules.detector import RuleDetector

__all__ = ["RuleDetector"]
