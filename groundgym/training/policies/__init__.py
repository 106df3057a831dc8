"""Models behind one interface, chosen by a short specification."""

from groundgym.training.policies.base import Policy, Prompt, RequestError
from groundgym.training.policies.settings import MODEL_FORMS, ModelSettings, load_policy

__all__ = ["MODEL_FORMS", "ModelSettings", "Policy", "Prompt", "RequestError", "load_policy"]
