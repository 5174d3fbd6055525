"""Settings for differentially private memory."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from memveil.engine.settings.section import Section


class Attribute(StrEnum):
    """What has a budget of its own."""

    AGE = "age"
    INCOME = "income"
    BODY = "body"
    CONDITION = "condition"
    OCCUPATION = "occupation"
    REGION = "region"
    MOOD = "mood"
    TEXT = "text"


class Allocation(StrEnum):
    UNIFORM = "uniform"
    WEIGHTED = "weighted"
    DECAYING = "decaying"


class Fallback(StrEnum):
    """What becomes of a new value once its budget is out."""

    PLACEHOLDER = "placeholder"
    REFUSE = "refuse"
    RANDOM = "random"


class DpSettings(Section):
    total_epsilon: float = Field(3, gt=0, le=1000, description="Each person's whole budget.")
    allocation: Allocation = Field(Allocation.UNIFORM, description="uniform, weighted or decaying.")
    weights: dict[Attribute, Annotated[float, Field(ge=0, le=1000)]] = Field(
        {Attribute.AGE: 1, Attribute.INCOME: 1, Attribute.CONDITION: 1},
        description="Under weighted allocation, each attribute's share. One that is left out stays a placeholder.",
    )
    values_per_attribute: int = Field(
        1, ge=1, le=100, description="How many different values share an attribute's budget, unless it decays."
    )
    when_exhausted: Fallback = Field(Fallback.PLACEHOLDER, description="placeholder, refuse or random.")
    review_doubtful: bool = Field(
        False, description="Hold a write to /v1/memory for review when the detector doubts one of its spans."
    )
