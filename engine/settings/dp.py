"""Settings for differentially private memory."""

from pydantic import Field

from memveil.engine.settings.section import Section


class DpSettings(Section):
    total_epsilon: float = Field(3, gt=0, description="Each person's whole budget.")
