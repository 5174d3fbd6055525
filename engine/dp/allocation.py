"""How a person's total is shared out. Amounts are whole millionths of ε, so that sums are exact."""

from dataclasses import dataclass

from memveil.engine.settings.dp import Allocation, Attribute, DpSettings

UNIT = 1_000_000
_SMALLEST = 1000  # a release for less would be pure noise
_HALVINGS = 6


@dataclass(frozen=True, slots=True)
class Allowance:
    cap: int  # for the attribute
    price: int  # of its next new value; 0 if there can be none


def total(settings: DpSettings) -> int:
    return round(settings.total_epsilon * UNIT)


def allocate(settings: DpSettings, attribute: Attribute, spent: int) -> Allowance:
    """It sees no value, so what is charged cannot depend on one."""
    weights = settings.weights if settings.allocation is Allocation.WEIGHTED else dict.fromkeys(Attribute, 1.0)
    cap = int(total(settings) * weights.get(attribute, 0) / (sum(weights.values()) or 1))
    if settings.allocation is Allocation.DECAYING:
        price, least = (cap - spent) // 2, cap * 3 // 4 >> _HALVINGS
    else:
        price, least = min(cap // settings.values_per_attribute, cap - spent), 0
    return Allowance(cap, price if price >= max(least, _SMALLEST) else 0)
