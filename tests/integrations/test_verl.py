"""verl's own config, dataset, agent loops and reward. Only its GPU inference server is a double."""

import asyncio
import json
import shlex
from pathlib import Path

import hydra
import numpy as np
import pytest
import transformers
import verl.trainer
from omegaconf import OmegaConf
from tokenizers.pre_tokenizers import ByteLevel
from verl.experimental.agent_loop.agent_loop import DictConfigWrap
from verl.trainer.ppo.reward import get_custom_reward_fn
from verl.utils.dataset.rl_dataset import RLHFDataset
from verl.workers.rollout.replica import TokenOutput

from groundgym.integrations.verl import prepare
from groundgym.training.evaluation import Selection
from tests.integrations.exam import SELECTION, problems
from tests.integrations.plays import LAMP, lamp_plays
from tests.integrations.server import alike, contents

TEMPLATE = (
    "{% if tools %}<|im_start|>system\n{{ tools | tojson }}<|im_end|>\n{% endif %}"
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n"
    "{% if turn.content is string %}{{ turn.content }}{% else %}{% for part in turn.content %}"
    "{{ part.text if part.type == 'text' else '<|vision_start|><|image_pad|><|vision_end|>' }}"
    "{% endfor %}{% endif %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
SINGLE_TURN = {"_target_": "verl.experimental.agent_loop.SingleTurnAgentLoop"}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Qwen2.5-VL's processor, with a token for each byte."""
    folder = tmp_path_factory.mktemp("qwen")
    vocab = {letter: index for index, letter in enumerate(sorted(ByteLevel.alphabet()))}
    tokenizer = transformers.Qwen2Tokenizer(vocab=vocab, merges=[], eos_token="<|im_end|>")
    names = ["im_start", "im_end", "vision_start", "vision_end", "image_pad", "video_pad"]
    tokenizer.add_tokens([f"<|{name}|>" for name in names], special_tokens=True)
    tokenizer.chat_template = TEMPLATE
    pictures, videos = transformers.Qwen2VLImageProcessor(), transformers.Qwen2VLVideoProcessor()
    processor = transformers.Qwen2_5_VLProcessor(pictures, tokenizer, videos, TEMPLATE)
    processor.save_pretrained(folder)
    return str(folder)


class Trainer:
    """The steps of verl's trainer up to the reward, under the given overrides."""

    def __init__(self, overrides, monkeypatch):
        folder = str(Path(verl.trainer.__file__).with_name("config"))
        with hydra.initialize_config_dir(folder, version_base=None):
            self.config = config = hydra.compose("ppo_trainer", overrides)
        # Ray's workers get this from their environment, before they import `datasets`.
        counts = config.ray_kwargs.ray_init.runtime_env.env_vars.HF_UPDATE_DOWNLOAD_COUNTS
        monkeypatch.setattr("datasets.config.HF_UPDATE_DOWNLOAD_COUNTS", counts != "0")
        monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", Path("cache"))
        model = config.actor_rollout_ref.model.path
        self.processor = transformers.AutoProcessor.from_pretrained(model)
        self.tokenizer = self.processor.tokenizer
        self.rows = RLHFDataset(config.data.val_files, self.tokenizer, config.data, self.processor)

    def roll_out(self, row, replies):
        """The loop's output for a row, and the tokens and pictures of each request."""
        requests, replies, tokenizer = [], iter(replies), self.tokenizer
        path = self.config.actor_rollout_ref.rollout.agent.agent_loop_config_path
        loops = {loop.name: loop for loop in OmegaConf.load(path)}

        class Server:
            async def generate(self, *, prompt_ids, image_data, **_):
                requests.append((list(prompt_ids), list(image_data)))
                return TokenOutput(token_ids=tokenizer.encode(f"{next(replies)}<|im_end|>"))

        async def run():
            loop = hydra.utils.instantiate(
                loops[row["agent_name"]] if "agent_name" in row else SINGLE_TURN,
                trainer_config=DictConfigWrap(self.config),
                server_manager=Server(),
                tokenizer=tokenizer,
                processor=self.processor,
                hf_model_type="qwen2_5_vl",
                dataset_cls=RLHFDataset,
                data_config=DictConfigWrap(self.config.data),
            )
            return await loop.run({}, **row)

        return asyncio.run(run()), requests


@pytest.fixture
def trainer(model, monkeypatch):
    def trainer(test):
        train = Selection("count", limit=1)
        return Trainer(prepare(train, test, "the data", model=model), monkeypatch)

    return trainer


def as_text(call):
    if isinstance(call, str):
        return call
    return f"<tool_call>{json.dumps({'name': call[0], 'arguments': call[1]})}</tool_call>"


def test_fifty_replies_score_as_in_eval_and_every_prompt_fits(trainer, exam):
    exam, trainer = exam(cuts=False), trainer(SELECTION)
    reward, scores, lengths = get_custom_reward_fn(trainer.config), {}, []
    for problem, row in zip(problems(), trainer.rows, strict=True):
        (text,), pictures = contents(row["raw_prompt"])
        assert text.startswith(problem.prompt)
        assert alike(pictures, problem.images)
        output, _ = trainer.roll_out(row, [exam.replies[problem.id]])
        reply = trainer.tokenizer.decode(output.response_ids, skip_special_tokens=True)
        truth, about = row["reward_model"]["ground_truth"], row["extra_info"]
        scores[about["id"]] = reward(row["data_source"], reply, truth, about)["score"]
        lengths.append(len(output.prompt_ids))
    assert scores == exam.scores
    assert 512 < max(lengths) == trainer.config.data.max_prompt_length - 128


def test_episodes_show_every_picture_and_pay_their_reward(trainer, plays):
    trainer = trainer(Selection(plays.env, limit=len(plays.calls), options=plays.options))
    tokenizer, turns, rewards = trainer.tokenizer, iter(plays.turns), {}
    for (seed, calls), row in zip(plays.calls.items(), trainer.rows, strict=True):
        replies = list(map(as_text, calls))
        output, requests = trainer.roll_out(row, replies)
        rewards[seed] = output.reward_score
        assert row["data_source"] == f"groundgym/{plays.tasks[seed]}"
        assert len(requests) == len(calls)
        for (tokens, pictures), (texts, expected, _) in zip(requests, turns, strict=False):
            prompt = tokenizer.decode(tokens)
            assert all(text in prompt for text in texts)
            assert prompt.count("<|vision_start|>") == len(expected)
            assert alike(list(map(np.asarray, pictures)), expected)
        pairs = zip(output.response_ids, output.response_mask, strict=True)
        trained = [token for token, is_trained in pairs if is_trained]
        assert tokenizer.decode(trained, skip_special_tokens=True) == "".join(replies)
        assert output.response_mask[-1] == 1  # The reward goes to the last token.
    assert rewards == plays.rewards


def test_a_simulators_fault_is_an_error(trainer):
    trainer = trainer(Selection(LAMP, limit=1, options={"is_broken": True}))
    with pytest.raises(ConnectionError, match="the simulator is down"):
        trainer.roll_out(trainer.rows[0], map(as_text, lamp_plays().calls[0]))


def test_the_example(run, model, monkeypatch):
    command = run("with_verl.py", model, "SpatialExplore-v0", "data").splitlines()[-1]
    trainer = Trainer(shlex.split(command)[3:], monkeypatch)
    assert trainer.config.trainer.logger == ["console"]
    output, _ = trainer.roll_out(trainer.rows[7], ["<answer>none of them</answer>"])
    assert output.reward_score == 0
