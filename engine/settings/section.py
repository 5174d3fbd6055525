"""What all groups of settings share."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    # A misspelled key is an error: ignoring it could leave a level unmasked.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
