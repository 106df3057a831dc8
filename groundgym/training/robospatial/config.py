"""The official evaluator's YAML file, as far as it bears on a run here."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from groundgym._checks import brief
from groundgym._config import Count, Text
from groundgym.rewards.robospatial import DEFAULT_POINTS_TO_MATCH


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow")  # The evaluator has keys that mean nothing here.

    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return {} if values is None else values
        return {k: v for k, v in values.items() if v is not None or k == "robospatial_home"}


class _Home(_Part):
    data_dir: Text = ""
    dataset_name: Text = ""

    @model_validator(mode="after")
    def _names_its_data(self) -> Self:
        if not (self.data_dir or self.dataset_name) and self.model_extra:
            raise ValueError(f"needs data_dir or dataset_name, not {brief(list(self.model_extra))}")
        return self


class _Datasets(_Part):
    robospatial_home: _Home = _Home()


class _Output(_Part):
    output_dir: Text = ""


class _Evaluation(_Part):
    num_points_to_match: Count = DEFAULT_POINTS_TO_MATCH


class EvaluatorConfig(_Part):
    """Every section may be left out."""

    datasets: _Datasets = _Datasets()
    output: _Output = _Output()
    evaluation: _Evaluation = _Evaluation()
