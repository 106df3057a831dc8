"""The sentences of the questions about how far apart objects are."""

from groundgym.envs.questions.wordings.voice import Wordings

CLOSEST = Wordings(["Which of these objects is closest to the {anchor} in 3D space?"])
DISTANCE = Wordings(["What is the distance between the {first} and the {second}, in meters?"])
MULTI_HOP = Wordings(["Start at the {start}. {hops} What color is the object you end at?"])
