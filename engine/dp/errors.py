"""The refusals of differentially private memory."""

from memveil.engine.errors import BlockedError
from memveil.vault.errors import MemVeilError


class UnavailableError(MemVeilError):
    """opendp or the embedding model is missing."""


class BudgetError(BlockedError):
    """A budget is used up, and the settings say to refuse."""
