"""The person's "never release" and "no protection needed" marks."""

from enum import StrEnum

from memveil.engine.dp.splitting import body
from memveil.engine.errors import InputError
from memveil.engine.settings.dp import Attribute
from memveil.vault.vault import Vault

MARKS = "ledger_mark"  # restoring an older backup must not lift a "never"


class Mark(StrEnum):
    PROTECT = "protect"
    NEVER = "never"
    OPEN = "open"

    @classmethod
    def parse(cls, name: object) -> "Mark":
        try:
            return cls(str(name))
        except ValueError:
            raise InputError("Unknown mark: use protect, never or open.") from None


class Marks:
    """A mark belongs to an attribute, or to a message's key."""

    def __init__(self, vault: Vault, scope: str) -> None:
        self._vault, self._scope, self._shelf = vault, scope, vault.shelf(MARKS, scope)

    def key(self, message: str) -> str:
        """A keyed hash, which is also the id of the message's memory."""
        return self._vault.pseudonym(f"dp message {self._scope}", body(message))[:24]

    def set(self, subject: Attribute | str, mark: Mark) -> None:
        self._shelf.put({subject: mark})

    def of(self, *subjects: Attribute | str) -> Mark:
        """Among several, "never release" wins."""
        marks = {self._shelf.get(subject) for subject in subjects}
        return Mark.NEVER if Mark.NEVER in marks else Mark.OPEN if Mark.OPEN in marks else Mark.PROTECT
