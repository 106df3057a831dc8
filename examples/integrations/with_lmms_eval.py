"""Score a served model in lmms-eval: python with_lmms_eval.py http://localhost:8000/v1 MODEL"""

import subprocess
import sys
import tempfile

from groundgym.export import export
from groundgym.integrations.lmms_eval import write_task
from groundgym.training.evaluation import Selection

url, name = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    export(Selection("SpatialMix-v0", limit=8), folder)
    task = ["--include_path", write_task(folder), "--tasks", "groundgym"]
    model = ["--model", "openai", "--model_args", f"model_version={name},base_url={url},api_key=x"]
    subprocess.run([sys.executable, "-m", "lmms_eval", *task, *model], check=True)
