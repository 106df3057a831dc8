"""The sentences of the questions that count."""

from groundgym.envs.questions.wordings.voice import Wordings

COUNT = Wordings(["How many {group:s} are there?"])
VIDEO_COUNT = Wordings(["How many {group:s} are in this scene? Count each one once."])
COUNT_RELATION = Wordings(["How many {group:s} are {relation:of} the {anchor}?"])
COMPARE_COUNT = Wordings(["Are there more {first:s} than {second:s}?"])
