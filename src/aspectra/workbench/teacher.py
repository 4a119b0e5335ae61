"""The language model that teaches a full run, and what a run would send to it."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from aspectra.base.options import TEACHER_BUDGET, FitOptions
from aspectra.teachers.server import address_of


class Teacher(BaseModel):
    """teacher.json. The key is never stored."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    url: str
    model: str = ""
    budget: int = TEACHER_BUDGET  # with 0, no run learns from it, and it only checks counts

    def options(self) -> dict[str, Any]:
        """Its share of a fit's options."""
        return {"teacher": self.url, "teacher_model": self.model or None, "teacher_budget": self.budget}

    def check(self) -> None:
        """It sends nothing."""
        address_of(self.url)
        if self.budget:
            FitOptions(**self.options())
