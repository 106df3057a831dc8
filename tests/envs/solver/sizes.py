"""How large one thing is."""

from tests.envs.solver.refusal import only

ASKS_A_SIZE = r"\b(?:longest|largest|greatest|biggest) (?:dimension|side|extent|measurement)\b"


def longest_dimension(reader):
    reader.prompt.defined("length, width or height", "a dimension")
    return reader.meters(reader.one(only(reader.question.names, "name")).size_m.max())
