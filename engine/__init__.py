"""MemVeil as a library. The names here, in `memory` and in `dp` are public; the other modules are not."""

from memveil.engine.library import PrivacyStore, detect, mask_dialogue, unmask_dialogue
from memveil.vault.errors import MemVeilError

__all__ = ["MemVeilError", "PrivacyStore", "detect", "mask_dialogue", "unmask_dialogue"]
