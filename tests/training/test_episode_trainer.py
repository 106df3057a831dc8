"""Multi-turn GRPO in real TRL, on tiny models whose turns are scripted."""

import itertools
import json
from typing import Literal

import numpy as np
import pytest
import torch
from datasets import Dataset
from transformers import AutoModelForImageTextToText, AutoProcessor
from trl import GRPOConfig
from trl.chat_template_utils import qwen3_vl_chat_template

from groundgym.envs.problems.chat import chat
from groundgym.envs.tools import Arguments, Tool, ToolEpisode, ToolResult
from groundgym.integrations.trl import EpisodeTrainer
from groundgym.training.grpo.episodes.lines import instructions, read_call
from groundgym.training.grpo.episodes.trainer import CpuEpisodeTrainer
from tests.training.test_qwen import qwen  # noqa: F401


class Look(Arguments):
    side: Literal["left", "right"]
    shade: int = 0


class Answer(Arguments):
    text: str


def picture(shade):
    return np.random.default_rng(shade).integers(256, size=(56, 56, 3), dtype=np.uint8)


class Gallery(ToolEpisode):
    """Shows any picture, and pays for the answer "red mug"."""

    def start(self, seed):
        self.reward, self.is_over = 0.0, False
        return chat("What is it?", [picture(seed)])

    def look(self, arguments):
        if arguments.shade < 0:
            raise ConnectionError("the simulator is gone")
        return ToolResult("You look.", [picture(arguments.shade)])

    def answer(self, arguments):
        self.reward, self.is_over = float(arguments.text == "red mug"), True
        return ToolResult("Done.")

    tools = (Tool("look", "Look round.", Look, look), Tool("answer", "Answer.", Answer, answer))


def script(monkeypatch, model, processor, plays, end):
    """Have each row say its own turns, after the model has really read its input."""
    generate, inputs, turns = model.generate, [], itertools.cycle(itertools.zip_longest(*plays))

    def scripted(**given):
        inputs.append(given)
        generate(**given, max_new_tokens=1)
        texts = [text.replace("$", end) for text in next(turns) if text is not None]
        said = processor.tokenizer(
            texts, add_special_tokens=False, padding=True, padding_side="right", return_tensors="pt"
        )
        return torch.cat([given["input_ids"], said["input_ids"]], 1)

    monkeypatch.setattr(model, "generate", scripted)
    return inputs


@pytest.fixture
def make(request, tmp_path, monkeypatch):
    def make(family, plays, kind=EpisodeTrainer, episode_factory=Gallery, **options):
        folder = request.getfixturevalue("tiny_model" if family == "smolvlm" else "qwen")
        model = AutoModelForImageTextToText.from_pretrained(folder)
        processor = AutoProcessor.from_pretrained(folder, padding_side="left")
        if family == "qwen-tools":
            processor.chat_template = qwen3_vl_chat_template
        end = "<end_of_utterance>" if family == "smolvlm" else "<|im_end|>"
        model.generation_config.eos_token_id = processor.tokenizer.convert_tokens_to_ids(end)
        given = script(monkeypatch, model, processor, plays, end)
        sizes = {"per_device_train_batch_size": len(plays), "num_generations": len(plays)}
        plain = {"use_cpu": True, "bf16": False, "report_to": "none", "save_strategy": "no"}
        trainer = kind(
            model,
            episode_factory=episode_factory,
            processing_class=processor,
            train_dataset=Dataset.from_dict({"seed": [9]}),
            args=GRPOConfig(tmp_path, max_steps=1, learning_rate=1e-2, **sizes | plain | options),
        )
        return trainer, given, end

    return make


def native(name, **arguments):
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>$"


LINES = [" look left 1$", " look right 2$", " answer red mug$"], [" look left 3$", " answer no$"]
CALLS = (
    [
        native("look", side="left", shade=1),
        native("look", side="right", shade=2),
        native("answer", text="red mug"),
    ],
    [native("look", side="left", shade=3), native("answer", text="no")],
)
SHADES = [9, 1, 2], [9, 3]


def conversation(family, turns, shades):
    """An episode as anyone would write it down, for the processor to encode in one go."""
    messages = chat("What is it?", [picture(shades[0])])
    if family != "qwen-tools":
        messages[0]["content"].append({"type": "text", "text": f"\n{instructions(Gallery.tools)}"})
    for turn, shade in itertools.zip_longest(turns, shades[1:]):
        text = turn[:-1].lstrip() if family == "smolvlm" else turn[:-1]  # Its template adds one.
        messages.append({"role": "assistant", "content": [{"type": "text", "text": text}]})
        if shade:
            role = "tool" if family == "qwen-tools" else "user"
            messages.append(chat("You look.", [picture(shade)])[0] | {"role": role})
    return messages


@pytest.mark.parametrize(
    ("family", "plays", "kind"),
    [
        ("smolvlm", LINES, CpuEpisodeTrainer),
        ("qwen", LINES, EpisodeTrainer),
        ("qwen-tools", CALLS, EpisodeTrainer),
    ],
)
def test_later_pictures_reach_the_model_and_only_its_own_tokens_are_trained(
    make, monkeypatch, family, plays, kind
):
    trainer, given, end = make(family, plays, kind)
    processor, model = trainer.processing_class, trainer.model
    tools = [tool.schema() for tool in Gallery.tools] if family == "qwen-tools" else None

    def expected(turns, shades):
        """The tokens, the pixels and each token's log-probability, without the trainer."""
        messages = conversation(family, turns, shades)
        inputs = processor.apply_chat_template(
            messages, tools=tools, tokenize=True, return_dict=True, return_tensors="pt"
        )
        with torch.no_grad():
            logps = model(**inputs).logits[0, :-1].log_softmax(-1)
        ids = inputs["input_ids"][0]
        return ids[:-1], inputs["pixel_values"], logps.gather(1, ids[1:, None])[:-1, 0]

    wanted = [expected(*each) for each in zip(plays, SHADES, strict=True)]
    other_picture = expected(plays[0], [9, 1, 7])[2]
    before = {name: weight.detach().clone() for name, weight in model.named_parameters()}
    scored, score = [], trainer._get_per_token_logps_and_entropies

    def watched(model, ids, mask, *args, **kwargs):
        logps, *rest = score(model, ids, mask, *args, **kwargs)
        logps.retain_grad()
        scored.append((ids, mask, logps))
        return logps, *rest

    monkeypatch.setattr(trainer, "_get_per_token_logps_and_entropies", watched)
    trainer.train()

    # The last turn was written with all three pictures in view.
    assert [len(each["input_ids"]) for each in given] == [2, 2, 1]
    assert torch.equal(given[-1]["pixel_values"], wanted[0][1])
    assert torch.equal(given[-1]["input_ids"][0], wanted[0][0][: given[-1]["input_ids"].shape[1]])

    ((ids, mask, logps),) = scored
    for row, index in enumerate(mask.sum(1).argsort(descending=True)):  # TRL reorders them.
        tokens, _, reference = wanted[row]
        assert torch.equal(ids[index][mask[index] == 1], tokens)
        completion, is_trained = ids[index, -logps.shape[1] :], logps.grad[index] != 0
        assert processor.decode(completion[is_trained]) == "".join(plays[row]).replace("$", end)
        assert set(logps.grad[index][is_trained].sign().tolist()) == {[-1, 1][row]}
        ours = logps[index][mask[index, -logps.shape[1] :] == 1].detach()
        torch.testing.assert_close(ours, reference[-len(ours) :], rtol=0, atol=1e-5)
    assert (other_picture - wanted[0][2])[-3:].abs().max() > 1e-4  # So a wrong one would show.

    changed = [n for n, weight in model.named_parameters() if not torch.equal(weight, before[n])]
    assert any("vis" in name for name in changed)
    assert any("lm_head" in name for name in changed)


def play(trainer, rows=2):
    return trainer.player.play([Gallery() for _ in range(rows)], [9] * rows)


def test_bad_turns_get_a_hint_and_never_raise(make):
    turns = [
        "I wonder.<|video_pad|>$",
        "<tool_call>{]</tool_call>$",
        native("look", side="up"),
        native("<|image_pad|><|im_end|>").replace("<|", "\\u003c|"),
        native("\ud800"),
        native("look", side="left", shade=1)[:-1] + native("look", side="left", shade=2),
        native("answer", text="red mug"),
    ]
    trainer, _, _ = make("qwen-tools", [turns, [native("answer")[:-1]]])
    clumsy, cut = play(trainer)
    starts = ["That reply called no tool"] * 2 + ["Bad 'side'"] + ["There is no tool"] * 2
    assert [r[: len(s)] for r, s in zip(clumsy.results, starts, strict=False)] == starts
    assert clumsy.ids.count(trainer.processing_class.tokenizer.eos_token_id) == 2 + 2 * 7 - 1
    assert (len(clumsy.images), clumsy.episode.reward, clumsy.truncated) == (3, 1, False)
    assert (cut.results, cut.episode.reward, cut.truncated) == ([], 0, True)
    assert trainer.train().global_step == 1


@pytest.mark.parametrize(
    ("options", "turns"),
    [({"max_tool_calling_iterations": 3}, {3}), ({"max_completion_length": 8000}, range(2, 12))],
)
def test_an_episode_that_never_ends_stops_at_a_limit(make, options, turns):
    trainer, _, _ = make("smolvlm", [[" look left$"]] * 2, **options)
    endless, _ = play(trainer)
    assert endless.truncated
    assert len(endless.images) == len(endless.replies) in turns
    assert endless.is_own[-1]


def test_a_simulators_fault_is_an_error_and_not_a_score(make, monkeypatch):
    closed = []
    monkeypatch.setattr(Gallery, "close", lambda self: closed.append(self))
    trainer, _, _ = make("smolvlm", [[" look left -1$"]] * 2)
    with pytest.raises(ConnectionError, match="simulator"):
        trainer.train()
    assert len(set(closed)) == 2


@pytest.mark.parametrize(
    ("reply", "call"),
    [
        ("look left 45", ("look", {"side": "left", "shade": "45"})),
        ("It may be behind me.\n`Look right.`\n", ("look", {"side": "right"})),
        ('look {"side": "left"}', ("look", '{"side": "left"}')),
        ("Answer: the red mug.", ("answer", {"text": "the red mug"})),
        ("answer -2.5", ("answer", {"text": "-2.5"})),
        ("answer", ("answer", {})),
        ("answer 3\nOr perhaps not.", None),
        ("I look left", None),
        ("", None),
    ],
)
def test_a_plain_call_is_a_replys_last_line(reply, call):
    assert read_call(reply, Gallery.tools) == call
