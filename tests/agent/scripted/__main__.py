"""Roll the scripted model out. The arguments are those of `groundgym rollout`, less the policy."""

import sys

from groundgym.cli import main
from tests.agent.scripted.model import OPTIONS, ScriptedModel
from tests.agent.server import serving

with serving(ScriptedModel()):
    sys.exit(main(["rollout", *sys.argv[1:], *OPTIONS]))
