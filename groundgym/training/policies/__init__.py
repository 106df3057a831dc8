"""Models behind one interface, chosen by a short specification."""

from groundgym.training.policies.base import Policy, Prompt, RequestError
from groundgym.training.policies.settings import (
    IMPLIED_IN_V1,
    MODEL_FORMS,
    ModelSettings,
    load_policy,
)

__all__ = [
    "IMPLIED_IN_V1",
    "MODEL_FORMS",
    "ModelSettings",
    "Policy",
    "Prompt",
    "RequestError",
    "load_policy",
]
