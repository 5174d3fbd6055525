"""One person's budget: the totals, the log of charges, and the releases that are replayed.

Nothing here is ever deleted or refunded, and none of it holds a true value.
"""

import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from memveil.engine.dp import allocation
from memveil.engine.dp.allocation import UNIT, Allowance
from memveil.engine.dp.errors import BudgetError
from memveil.engine.dp.mechanisms import Noise
from memveil.engine.dp.values import Output
from memveil.engine.settings.dp import Attribute, DpSettings
from memveil.vault.vault import Vault

TOTALS, CHARGES, RELEASES = "ledger_total", "ledger_charge", "ledger_release"

Allocate = Callable[[DpSettings, Attribute, int], Allowance]


@dataclass(frozen=True, slots=True)
class Total:
    epsilon: int = 0
    delta: float = 0
    charges: int = 0

    def plus(self, charge: "Charge") -> "Total":
        return Total(self.epsilon + charge.epsilon, self.delta + charge.delta, self.charges + 1)


@dataclass(frozen=True, slots=True)
class Charge:
    number: int  # among the person's charges, from 1
    time: float
    client: str
    release: str  # its key
    attribute: str
    epsilon: int
    delta: float
    cap: int  # the attribute's and the person's, as they stood
    total: int


@dataclass(frozen=True, slots=True)
class Drawn:
    attribute: str
    output: Output
    label: str | None  # as it was first written; None for a vector
    epsilon: int  # 0 for a random fallback
    time: float


def read_log(vault: Vault, scope: str) -> list[Charge]:
    """Oldest first."""
    return sorted((Charge(**record.value) for record in vault.shelf(CHARGES, scope).all()), key=lambda c: c.number)


def sum_up(log: list[Charge]) -> dict[str, Total]:
    totals: dict[str, Total] = {}
    for charge in log:
        totals[charge.attribute] = totals.get(charge.attribute, Total()).plus(charge)
    return totals


class Ledger:
    def __init__(self, vault: Vault, scope: str, settings: DpSettings, allocate: Allocate) -> None:
        self._vault, self._scope, self._settings, self._allocate = vault, scope, settings, allocate
        self._totals, self._charges, self._releases = (vault.shelf(kind, scope) for kind in (TOTALS, CHARGES, RELEASES))
        self.total = allocation.total(settings)

    def totals(self) -> dict[str, Total]:
        """Should a repair have dropped a record, whichever of the log and the total says more counts."""
        logged = sum_up(read_log(self._vault, self._scope))
        kept = {record.key: Total(**record.value) for record in self._totals.all()}
        return kept | {name: total for name, total in logged.items() if total.epsilon > kept.get(name, Total()).epsilon}

    def releases(self) -> dict[str, Drawn]:
        return {record.key: Drawn(**record.value) for record in self._releases.all()}

    def released(self, key: str) -> Drawn | None:
        stored = self._releases.get(key)
        return Drawn(**stored) if stored else None

    def allowance(self, attribute: Attribute) -> Allowance:
        totals = self.totals()
        allowance = self._allocate(self._settings, attribute, totals.get(attribute, Total()).epsilon)
        # Other attributes may have spent more than their share, under earlier settings.
        affordable = allowance.price <= self.total - sum(total.epsilon for total in totals.values())
        return allowance if affordable else replace(allowance, price=0)

    def charge(self, key: str, attribute: Attribute, noise: Noise, client: str) -> int:
        """Check and charge one draw. Call it inside the write transaction that keeps the draw."""
        with self._vault.transaction(write=True):
            totals, cap, price = self.totals(), self.allowance(attribute).cap, math.ceil(noise.epsilon * UNIT)
            before = totals.get(attribute, Total())
            if before.epsilon + price > cap or sum(total.epsilon for total in totals.values()) + price > self.total:
                raise BudgetError(f"A release of {attribute} would pass its privacy budget.")
            number = sum(total.charges for total in totals.values()) + 1
            charge = Charge(number, time.time(), client, key, attribute, price, noise.delta, cap, self.total)
            self._charges.put({str(number): asdict(charge)})
            self._totals.put({attribute: asdict(before.plus(charge))})
        return price

    def keep(self, key: str, drawn: Drawn) -> None:
        self._releases.put({key: asdict(drawn)})
