"""Scripted tool calls, with all that the model should be shown and the rewards that they earn."""

from contextlib import closing
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from groundgym.envs.household import RobotEpisode
from groundgym.envs.interactive import ExploreEpisode
from groundgym.envs.problems.chat import chat
from groundgym.envs.tools import Arguments, Tool, ToolEpisode, ToolResult
from groundgym.training import Policy
from groundgym.training.evaluation import Selection
from groundgym.training.evaluation.examination import examine
from tests.agent.scripted.plans import plan_for
from tests.agent.scripted.robot import Robot
from tests.integrations.server import alike, contents

LAMP = "tests.integrations.plays:Lamp"
EXPLORE = {"split": "test", "difficulty": "easy", "look": "plain", "width": 112, "height": 84}
DRINK = "Household-failure_recovery_shelf_drink-v0"
SIGHTED = {"with_depth": True, "with_calibration": True}


class Turn(Arguments):
    by: int = Field(ge=1, le=9, description="How far to turn the dial.")


class Lamp(ToolEpisode):
    """An episode of a user's own, with two pictures a turn, three moves and a graded reward."""

    def __init__(self, *, is_broken=False):
        self.is_broken = is_broken

    def start(self, seed):
        self.level, self.moves, self.reward, self.is_over = seed, 3, 0.0, False
        return chat("Make it brighter.", self.pictures(), system="You have a lamp.")

    def pictures(self):
        return [np.full((56, 56, 3), 10 * self.level + side, np.uint8) for side in (0, 1)]

    def turn(self, arguments):
        if self.is_broken:
            raise ConnectionError("the simulator is down")
        self.level += arguments.by
        self.reward += arguments.by / 16
        return self.refuse("Turned.")._replace(images=self.pictures())

    def refuse(self, cause):
        self.moves -= 1
        self.is_over = not self.moves
        return ToolResult(f"{cause} {self.moves} left.")

    tools = (Tool("turn", "Turn the dial.", Turn, turn),)


@dataclass
class Plays:
    """`calls`, `rewards` and `tasks` are by seed. A call is a name with arguments, or text."""

    env: str
    options: dict
    episode: ToolEpisode
    calls: dict
    rewards: dict
    tasks: dict

    def __post_init__(self):
        self.turns = []  # What the model has been shown, and its next call.
        for seed, calls in self.calls.items():
            texts, pictures = contents(self.episode.start(seed))
            for call in calls:
                self.turns.append((texts, pictures, call))
                is_text = isinstance(call, str)
                result = self.episode.say(call) if is_text else self.episode.call(*call)
                texts, pictures = [*texts, result.text], [*pictures, *result.images]
            assert self.episode.is_over

    def next_call(self, messages, tools):
        if [tool["function"]["name"] for tool in tools] != [t.name for t in self.episode.tools]:
            raise LookupError(f"other tools: {tools}")
        texts, pictures = contents(messages)
        said = "\n".join(texts)  # A harness may add words, or move a picture to another message.
        for expected_texts, expected_pictures, call in reversed(self.turns):
            if all(text in said for text in expected_texts) and alike(pictures, expected_pictures):
                return call
        raise LookupError(f"no turn has these {len(pictures)} pictures and the words {texts}")


def lamp_plays():
    calls = {
        0: [("turn", {"by": by}) for by in (1, 2, 5)],
        1: [("turn", {"by": 99}), ("fly", {}), ("turn", {"by": 4})],
        2: [("turn", {"by": 2}), "I give up."],
        3: ["I give up."],
    }
    rewards = {0: 0.5, 1: 0.25, 2: 0.125, 3: 0.0}
    return Plays(LAMP, {}, Lamp(), calls, rewards, dict.fromkeys(calls, LAMP))


def explore_plays():
    """Fifty episodes, with the scores that `groundgym eval` gives the same actions as text."""
    episode, calls, texts = ExploreEpisode(**EXPLORE), {}, {}
    for seed in range(50):
        episode.start(seed)
        steps = list(zip(episode.solve(), map(str, episode.problem.route), strict=True))
        *moves, (_, answer) = steps
        steps = [
            steps,
            [*moves, (answer, answer)],  # An answer that calls no tool.
            [(("fly", {}), "Up, up!"), (("answer", {"answer": "1"}), "<answer>1</answer>")],
        ][seed % 3]
        calls[seed], texts[episode.problem.images.tobytes()] = zip(*steps, strict=True)

    class Reader(Policy):
        def reply(self, prompts, *, deterministic=True):
            return [texts[p.images[0].tobytes()][len(p.images) - 1] for p in prompts]

    selection = Selection("SpatialExplore-v0", limit=len(calls), options=EXPLORE)
    results = examine(Reader(), selection.problems("test"))
    rewards = {seed: result.scores["acc"] for seed, result in enumerate(results)}
    tasks = {seed: result.type for seed, result in enumerate(results)}
    assert len(set(tasks.values())) == 5
    assert 30 < sum(rewards.values()) < 45
    return Plays("SpatialExplore-v0", EXPLORE, episode, calls, rewards, tasks)


def household_plays():
    """The scripted model's calls, which it finds with depth, played again with tiny pictures."""
    with closing(RobotEpisode(DRINK, image_size=(400, 250), **SIGHTED)) as episode:
        *pictures, words = episode.start(0)[1]["content"]
        robot = Robot(words["text"], [np.asarray(part["image"]) for part in pictures])
        calls = []
        for call in plan_for(robot):
            calls.append(call)
            robot.see(*episode.call(*call))
            if episode.is_over:
                break
    calls = {0: calls, 1: [("fly", {}), ("done", {"reason": "It is too hard."})]}
    options = {"split": "train", "image_size": 56, "with_map": False}
    with closing(RobotEpisode(DRINK, **options)) as episode:
        return Plays(DRINK, options, episode, calls, {0: 4, 1: 0}, dict.fromkeys(calls, DRINK))


PLAYS = {"lamp": lamp_plays, "explore": explore_plays, "household": household_plays}
