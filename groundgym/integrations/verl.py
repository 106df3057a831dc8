"""Data and settings for verl's trainer, and the agent loop that plays tool episodes."""

import io
import json
from asyncio import to_thread
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
import pyarrow.parquet
import yaml
from PIL import Image
from transformers import AutoProcessor
from verl.experimental.agent_loop.tool_agent_loop import AgentState, ToolAgentLoop
from verl.tools.base_tool import BaseTool
from verl.tools.schemas import OpenAIFunctionToolSchema, ToolResponse

from groundgym.envs.household.agent.episode import household_options
from groundgym.envs.problems.chat import Message, chat
from groundgym.envs.tools import Tool
from groundgym.export import export
from groundgym.export.files import whole_folder
from groundgym.integrations._episodes import (
    episode_plan,
    labels_of,
    open_episode,
    playing,
    uses_tools,
)
from groundgym.training.evaluation import Selection

__all__ = ["EpisodeLoop", "prepare"]
_LOOP = "groundgym"
_OPENINGS_MEASURED = 16
_SLACK_TOKENS = 128
_NO_REPORTS = {"HF_UPDATE_DOWNLOAD_COUNTS": "0", "VLLM_NO_USAGE_STATS": "1"}


def prepare(train: Selection, test: Selection, out: str | Path, *, model: str) -> list[str]:
    """Write both sets to a new folder, and return the overrides for `verl.trainer.main_ppo`.

    The prompt length is measured with the processor of `model`. Later overrides win over these.
    """
    processor, out = AutoProcessor.from_pretrained(model), Path(out).resolve()
    with whole_folder(out) as folder:
        lengths, files = [], {}
        for split, selection in {"train": train, "test": test}.items():
            write = _write_episodes if uses_tools(selection.env) else _write_problems
            lengths.append(write(selection, split, folder / split, processor))
            files[split] = out / next(folder.glob(f"{split}/*.parquet")).relative_to(folder)
        loop = {"name": _LOOP, "_target_": f"{__name__}.EpisodeLoop"}
        (folder / "agent_loop.yaml").write_text(yaml.safe_dump([loop]), encoding="utf-8")
    settings = {
        "actor_rollout_ref.model.path": str(model),
        "actor_rollout_ref.rollout.agent.agent_loop_config_path": str(out / "agent_loop.yaml"),
        "data.train_files": str(files["train"]),
        "data.val_files": str(files["test"]),
        "data.max_prompt_length": max(lengths) + _SLACK_TOKENS,
        "data.max_response_length": max(map(_response_tokens, (train.env, test.env))),
        "reward.custom_reward_function.path": "pkg://groundgym.training.verl",
        "trainer.logger": ["console"],  # verl's default adds Weights & Biases.
        **{f"+ray_kwargs.ray_init.runtime_env.env_vars.{k}": v for k, v in _NO_REPORTS.items()},
    }
    return [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]


def _response_tokens(env: str | None) -> int:
    """An episode's results count in it, and a robot's each have its state and three pictures."""
    if env and household_options(env):
        return 32_768
    return 8192 if uses_tools(env) else 1024


def _write_problems(selection: Selection, split: str, folder: Path, processor: Any) -> int:
    """Export them, and count the tokens of the longest prompt."""
    export(replace(selection, options={"split": split, **selection.options}), folder, format="verl")
    longest: dict[tuple[Any, ...], tuple[int, str]] = {}  # For each list of picture sizes.
    with pyarrow.parquet.ParquetFile(next(folder.glob("*.parquet"))) as file:
        for batch in file.iter_batches(64, columns=["prompt", "images"]):
            for row in batch.to_pylist():
                sizes = tuple(Image.open(io.BytesIO(png["bytes"])).size for png in row["images"])
                text = row["prompt"][0]["content"].replace("<image>", "")
                measured = len(processor.tokenizer(text).input_ids), text
                longest[sizes] = max(longest.get(sizes, measured), measured)
    return max(
        _tokens(processor, chat(text, [np.zeros((h, w, 3), np.uint8) for w, h in sizes]))
        for sizes, (_, text) in longest.items()
    )


def _write_episodes(selection: Selection, split: str, folder: Path, processor: Any) -> int:
    """Write their seeds, and count the tokens of the longest among the first openings."""
    env, options, seeds = episode_plan(selection, split)
    rows = []
    for index, seed in enumerate(seeds):
        labels, played = labels_of(env, options, seed), json.dumps([env, options, seed])
        rows.append(
            {
                "data_source": f"groundgym/{labels['task']}",  # verl reports each by itself.
                "agent_name": _LOOP,
                "prompt": [{"role": "user", "content": f"Episode {seed} of {env}"}],
                "reward_model": {"style": "rule", "ground_truth": ""},
                "extra_info": {"index": index, "episode": played, "revision": labels["revision"]},
            }
        )
    folder.mkdir()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "episodes.parquet")
    with closing(open_episode(env, options)) as episode:
        return max(
            _tokens(processor, episode.start(seed), [tool.schema() for tool in episode.tools])
            for seed in seeds[:_OPENINGS_MEASURED]
        )


def _tokens(processor: Any, messages: list[Message], tools: list[Any] | None = None) -> int:
    options = {"tools": tools, "add_generation_prompt": True, "tokenize": True}
    return len(processor.apply_chat_template(messages, **options)[0])


class EpisodeLoop(ToolAgentLoop):
    """verl's tool loop around one `ToolEpisode`, whose reward is the rollout's."""

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> Any:
        env, options, seed = json.loads(row["extra_info"]["episode"])
        async with playing(env, options) as self._episode:
            opening = await to_thread(self._episode.start, seed)
            self.tools = {tool.name: _EpisodeTool(tool) for tool in self._episode.tools}
            self.tool_schemas = [tool.schema() for tool in self._episode.tools]
            output = await super().run(sampling_params, **row | {"raw_prompt": opening})
            output.reward_score = float(self._episode.reward)
        output.extra_fields["reward_extra_info"] = {"acc": output.reward_score}
        return output

    async def _handle_generating_state(self, agent_data: Any, *args: Any) -> Any:
        """A reply that calls no tool is the last, as always in verl, but it may hold an answer."""
        state = await super()._handle_generating_state(agent_data, *args)
        last = agent_data.messages[-1]
        if state == AgentState.TERMINATED and last["role"] == "assistant":
            text = self.tokenizer.decode(agent_data.response_ids, skip_special_tokens=True)
            await to_thread(self._episode.say, text)
        return state

    async def _handle_processing_tools_state(self, agent_data: Any) -> Any:
        """Play the calls first, so that a rollout ends on the model's own last token."""
        self._results = []
        for call in agent_data.tool_calls[: self.max_parallel_calls]:
            self._results.append(await to_thread(self._episode.call, call.name, call.arguments))
        if self._episode.is_over:
            return AgentState.TERMINATED
        return await super()._handle_processing_tools_state(agent_data)

    async def _call_tool(self, *_: Any) -> tuple[ToolResponse, float, dict[str, Any]]:
        """verl's own would turn a fault into text for the model, and never charge a bad call."""
        result = self._results.pop(0)
        pictures = list(map(Image.fromarray, result.images))
        return ToolResponse(text=result.text, image=pictures), 0.0, {}


class _EpisodeTool(BaseTool):
    """What verl's parsers read to give arguments their types."""

    def __init__(self, tool: Tool) -> None:  # The base class prints its schema every time.
        schema = tool.schema()
        for argument in schema["function"]["parameters"]["properties"].values():
            argument.setdefault("type", "object")
        self.name, self.tool_schema = tool.name, OpenAIFunctionToolSchema.model_validate(schema)
