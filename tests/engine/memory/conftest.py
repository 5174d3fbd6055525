import pytest

import tests.engine.memory.recorder  # noqa: F401  (turns Mem0's telemetry off before anything imports it)
from memveil.engine import PrivacyStore


@pytest.fixture
def restart(store):
    """Lock the vault, which forgets credentials as an exit does, and open it afresh."""
    opened = [store]

    def again():
        opened[-1].lock()
        opened.append(PrivacyStore())
        return opened[-1]

    yield again
    opened[-1].close()
