"""VLMEvalKit's own command line, with one more dataset.

python with_vlmevalkit.py --data groundgym --model MODEL --base-url http://localhost:8000/v1
"""

from vlmeval.run import main  # In a git checkout of VLMEvalKit: from run import main

from groundgym.integrations.vlmevalkit import register
from groundgym.training.evaluation import Selection

register(Selection("SpatialMix-v0", limit=8))  # Or Selection(data=FOLDER) for an export.
main()
