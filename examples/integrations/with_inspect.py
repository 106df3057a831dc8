"""Score a served model in Inspect: python with_inspect.py http://localhost:8000/v1 MODEL"""

import sys

import inspect_ai
from inspect_ai.model import get_model

from groundgym.integrations.inspect_ai import spatial

url, name = sys.argv[1:]
model = get_model(f"openai-api/local/{name}", base_url=url, api_key="none")
for env in ("SpatialMix-v0", "SpatialExplore-v0"):
    (log,) = inspect_ai.eval(spatial(env, limit=4), model=model, max_tokens=256, display="none")
    if log.error:
        sys.exit(log.error.message)
    print(f"{env}: {log.results.scores[0].metrics['overall'].value:.2f}")
