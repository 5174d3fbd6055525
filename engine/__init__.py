"""MemVeil as a library. The names here and in `memory` are public; the other modules are not."""

from memveil.engine.library import PrivacyStore, detect, mask_dialogue, unmask_dialogue
from memveil.vault.errors import MemVeilError

__all__ = ["MemVeilError", "PrivacyStore", "detect", "mask_dialogue", "unmask_dialogue"]
