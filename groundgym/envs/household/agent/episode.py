"""A household episode that a model plays with the benchmark's tools."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from groundgym._checks import brief, check_choice, check_int
from groundgym.envs.household.agent import arguments as asks
from groundgym.envs.household.agent import sandbox, senses
from groundgym.envs.household.agent.briefing import briefing
from groundgym.envs.household.agent.driver import Delegate, Driver, Feedback, Obs, Step
from groundgym.envs.household.env import HouseholdEnv
from groundgym.envs.problems.chat import Message, chat
from groundgym.envs.registration import HOUSEHOLD_ENV, registered
from groundgym.envs.tools import Arguments, Tool, ToolEpisode, ToolResult, check_call
from groundgym.sim_bridge.tasks import SAVED_EPISODES

MAX_RESPONSES = 200
# The endings that are the agent's own.
DONE, BUDGET_SPENT, NO_TOOL_CALL = "done", "max_responses", "no_tool_call"
ENV_DEFAULTS: Mapping[str, Any] = {"image_size": "native", "with_map": True, "full_state": True}

_MAX_SILENCES = 3
_RAW_TOOLS = ("execute_actions", "observe", "done")
_MOTIONS: dict[str, tuple[type[Arguments], Callable[[Driver, Any], Feedback]]] = {
    "move_to": (asks.MoveTo, Driver.move_to),
    "move_base": (asks.MoveBase, Driver.move_base),
    "turn_base": (asks.TurnBase, Driver.turn_base),
    "look": (asks.Look, Driver.look),
    "wait": (asks.Wait, Driver.wait),
    "execute_actions": (asks.ExecuteActions, Driver.execute_actions),
}
_ENV_OPTIONS = (
    *("episode", "start_stage", "max_rows", "image_size", "with_map", "with_depth"),
    *("with_calibration", "backend", "address", "token", "tls", "isaac_config", "timeout_s"),
)


class RobotEpisode(ToolEpisode):
    """A household task for a model that calls tools, with the score as its reward.

    `start(seed)` gives the opening messages, and `call(name, arguments)` a result's text and
    pictures, until `is_over`. A bad call never raises, and a simulator's fault does. See
    docs/agent.md.

    Args:
        env: A household id, or an env with `full_state=True`, which `close` then leaves open.
        split: "train" draws an episode from the seed, and "test" takes saved episode
            `seed % 30 + 1`.
        raw: Offer only `execute_actions`, `observe` and `done`, and show no hand poses.
        max_responses: The budget. Each call spends one, and so does a reply with no call.
        delegate: Offer `run_policy`. Given an instruction, it returns a function from an
            observation to rows.
        options: With an id, `HouseholdEnv`'s for the episode, the pictures and the worker. By
            default the pictures are native, with the map.
    """

    def __init__(
        self,
        env: str | HouseholdEnv,
        *,
        split: str = "train",
        raw: bool = False,
        max_responses: int = MAX_RESPONSES,
        delegate: Delegate | None = None,
        **options: Any,
    ) -> None:
        self._is_test = check_choice("split", split, ("train", "test")) == "test"
        self._is_raw = check_choice("raw", raw, (False, True))
        self._budget = check_int("max_responses", max_responses, 1)
        for name in options:
            check_choice("an option", name, _ENV_OPTIONS if isinstance(env, str) else ())
        self._owns_env = isinstance(env, str)
        if isinstance(env, str):
            if (own := household_options(env)) is None:
                raise ValueError(f"{brief(env)} is no household id: see `groundgym list`")
            options = {**ENV_DEFAULTS, **own, **options}
            env = HouseholdEnv(**options)
        self.env = env
        self.episode: int | None = options.get("episode")
        self._sandbox: sandbox.Sandbox | None = None
        self.tools = _tools(raw=raw, delegate=delegate)

    def start(self, seed: int) -> list[Message]:
        episode = self.episode or (seed % SAVED_EPISODES + 1 if self._is_test else None)
        obs, _ = self.env.reset(seed=seed, options={"episode": episode})
        return self.take_over(obs, lambda rows: self.env.step(rows)[0])

    def take_over(self, obs: Obs, step: Step) -> list[Message]:
        """As `start`, for an env that has just been reset, and whose rows go through `step`."""
        self._close_sandbox()
        self._driver = driver = Driver(self.env, obs, step)
        self._sandbox = sandbox.Sandbox(driver.initial, sandbox.Limits())
        self._first_score = self.env.task_score.total if self.env.start_stage else 0.0
        self.reward, self.is_over, self.ending = 0.0, False, ""
        self.responses = self._silences = 0
        task = " ".join(filter(None, [f"The task: {obs['instruction']}", obs["context"]]))
        text, pictures = self._showing(task.replace("\n", " "))
        return chat(text, pictures, briefing(driver, [t.name for t in self.tools], self._budget))

    def say(self, reply: str) -> ToolResult:
        """A reply that calls no tool is reminded to. The third in a row ends the episode."""
        if self.is_over:
            return ToolResult("The episode is over.")
        silences = self._silences + 1
        if silences == _MAX_SILENCES:
            self._end(NO_TOOL_CALL)
        result = self.refuse("That reply called no tool. Call one, or done to end the episode.")
        self._silences = silences
        return result

    def refuse(self, cause: str) -> ToolResult:
        feedback = {"status": "rejected", "reason": "bad_call", "detail": cause}
        return ToolResult(self._spend(feedback | {"actions_executed": 0}))

    def close(self) -> None:
        self._close_sandbox()
        if self._owns_env:
            self.env.close()

    def _move(self, ask: Arguments, motion: Callable[[Driver, Any], Feedback]) -> ToolResult:
        self._driver.begin_call()
        return self._showing(self._spend(self._driver.perform(motion, ask)))

    def _observe(self, ask: asks.Observe) -> ToolResult:
        return self._move(ask, lambda *_: {"status": "finish"})

    def _done(self, ask: asks.Done) -> ToolResult:
        self._end(DONE)
        return ToolResult(self._spend({"status": "finish", "actions_executed": 0}))

    def _execute_python(self, ask: asks.ExecutePython) -> ToolResult:
        def run(*_: object) -> Feedback:
            assert self._sandbox
            output, error = self._sandbox.run(ask.code, self._serve)
            if error:
                return {"status": "error", "output": output, "error": error}
            return {"status": "finish", "output": output}

        return self._move(ask, run)

    def _serve(self, name: str, arguments: str) -> sandbox.Answer:
        """A call from the model's code. Text in place of a dict is raised there."""
        if name == "observe":
            return sandbox.Answer(senses.arrays(self._driver))
        tools = [tool for tool in self.tools if tool.name in _MOTIONS]
        if isinstance(found := check_call(tools, name, arguments), str):
            return sandbox.Answer(found)
        feedback = self._driver.perform(_MOTIONS[name][1], found[1])
        return sandbox.Answer(
            senses.plain(feedback), feedback["actions_executed"] > 0, self._driver.has_ended
        )

    def _spend(self, feedback: Feedback) -> str:
        """Charge a response, and give the first line of its result."""
        self.responses, self._silences = self.responses + 1, 0
        if self.responses >= self._budget:
            self._end(BUDGET_SPENT)
        self.reward = self.env.task_score.total - self._first_score
        self.is_over = self._driver.has_ended
        if self.is_over:
            self._close_sandbox()
            return senses.as_line(feedback | {"episode_over": True})
        return senses.as_line(feedback | {"responses_left": self._budget - self.responses})

    def _showing(self, first_line: str) -> ToolResult:
        pictures = senses.pictures(self._driver)
        state = senses.as_line(senses.state(self._driver, with_hands=not self._is_raw))
        text = f"{first_line}\n{state}\nThe pictures: {', '.join(pictures)}."
        return ToolResult(text, list(pictures.values()))

    def _end(self, ending: str) -> None:
        if not self._driver.has_ended:
            self.ending = ending
            self.env.end_episode()

    def _close_sandbox(self) -> None:
        if self._sandbox:
            self._sandbox.close()


def household_options(env_id: str) -> dict[str, Any] | None:
    """The task and any episode of a household id, or None for any other name."""
    return registered(HOUSEHOLD_ENV).get(env_id.removeprefix("groundgym:"))


def _tools(*, raw: bool, delegate: Delegate | None) -> list[Tool]:
    def tool(name: str, kind: type[Arguments], run: Callable[[Any, Any], ToolResult]) -> Tool:
        return Tool(name, " ".join((inspect.getdoc(kind) or "").split()), kind, run)

    motions = dict(_MOTIONS)
    if delegate:
        motions["run_policy"] = asks.RunPolicy, partial(Driver.run_policy, delegate=delegate)
    tools = [
        tool(name, kind, partial(RobotEpisode._move, motion=motion))
        for name, (kind, motion) in motions.items()
    ]
    if not raw and not sandbox.why_unavailable():
        tools.append(tool("execute_python", asks.ExecutePython, RobotEpisode._execute_python))
    tools += [
        tool("observe", asks.Observe, RobotEpisode._observe),
        tool("done", asks.Done, RobotEpisode._done),
    ]
    return [each for each in tools if not raw or each.name in (*_RAW_TOOLS, "run_policy")]
