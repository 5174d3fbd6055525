"""Reconciling the log of charges with the totals and the releases."""

import math
from collections import Counter
from collections.abc import Iterator

from memveil.engine.dp.allocation import UNIT
from memveil.engine.dp.ledger import CHARGES, RELEASES, TOTALS, Charge, Total
from memveil.vault.vault import Vault


def charges(vault: Vault, scope: str) -> dict[str, Charge]:
    """By release, oldest first."""
    logged = {record.key: Charge(**record.value) for record in vault.shelf(CHARGES, scope).all()}
    return dict(sorted(logged.items(), key=lambda item: item[1].number))


def _faults(vault: Vault, scope: str) -> Iterator[str]:
    log = charges(vault, scope)
    if [charge.number for charge in log.values()] != list(range(1, len(log) + 1)):
        yield "the log has a gap or a repeat"
    spent: Counter[str] = Counter()
    for charge in log.values():
        spent[charge.attribute] += charge.epsilon
        if spent[charge.attribute] > charge.cap or spent.total() > charge.total:
            yield f"charge {charge.number} passed its cap"
    totals = {record.key: Total(**record.value) for record in vault.shelf(TOTALS, scope).all()}
    for name in sorted(totals.keys() | spent.keys()):
        total, deltas = totals.get(name, Total()), [c.delta for c in log.values() if c.attribute == name]
        if (total.epsilon, total.charges) != (spent[name], len(deltas)) or not math.isclose(total.delta, sum(deltas)):
            yield (
                f"{name} has ε = {spent[name] / UNIT:g} from {len(deltas)} charges in the log,"
                f" and ε = {total.epsilon / UNIT:g} from {total.charges} in its total"
            )
    paid = {r.key: r.value["epsilon"] for r in vault.shelf(RELEASES, scope).all() if r.value["epsilon"]}
    if paid != {key: charge.epsilon for key, charge in log.items()}:
        yield "the releases and the charges do not pair up"


def audit(vault: Vault) -> list[str]:
    """Every fault, in every person's ledger."""
    with vault.transaction():
        scopes = {record.owner for kind in (TOTALS, CHARGES, RELEASES) for record in vault.records(kind)}
        return [f"{scope}: {fault}" for scope in sorted(scopes) for fault in _faults(vault, scope)]
