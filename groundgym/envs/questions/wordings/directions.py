"""The sentences of the questions about which way one object lies from another."""

from groundgym.envs.questions.wordings.voice import Wordings

RELATION = Wordings(["Is the {subject} {relation:of} the {anchor}?"])
BETWEEN = Wordings(["Which of these objects stands directly between the {first} and the {second}?"])
EGO_DIRECTION = Wordings(
    ["You stand at the {standing} and face the {facing}. Where is the {target} relative to you?"]
)
