"""The fitted start, the guided heads, and what a chat of several turns teaches."""

import math

import peft
import pytest
import torch
from PIL import Image
from trl import SFTTrainer

from groundgym.envs import ProblemGenerator
from groundgym.envs.questions.solutions.narrator import SPOT
from groundgym.renderers import render_batch
from groundgym.training.policies.hf import load_model
from groundgym.training.sft import geometry, guidance, trainer, wiring
from tests.training.conftest import SMOLVLM
from tests.training.test_sft import adapter, settings, train

LORA = {"target_modules": r".*(_proj|\.fc[12]|position_embedding|modality_projection\.proj)"}
EDGE = {"longest_edge": 256}
MARKS = {"tasks": "depth_order", "look": "plain"}


def test_smolvlms_tokens_gain_place_and_depth_and_keep_the_rest():
    options = {"do_image_splitting": False, "size": EDGE, "max_image_size": EDGE}
    model, processor = load_model(SMOLVLM, device_map="cpu", processor_options=options)
    model = peft.get_peft_model(model, peft.LoraConfig(**LORA)).requires_grad_(False)
    problems = ProblemGenerator("depth_order").generate(range(38))
    fitted, unseen = problems[:16] + problems[22:], problems[16:22]

    def tokens():
        pictures = [[Image.fromarray(problem.images[0])] for problem in unseen]
        pixels = processor.image_processor(images=pictures, return_tensors="pt")["pixel_values"]
        return torch.stack(list(model.get_image_features(pixels).pooler_output)).float()

    before = tokens()
    geometry.fit_geometry(model, processor, fitted)
    after, channel = tokens(), geometry.fitted_layers(model)[1].lora_B["default"].weight.float()
    across, _, _, down, _, _, constant, depth = (after @ channel).unbind(2)
    wave = ((torch.arange(4) + 0.5) * math.pi / 4).cos()
    assert (across / constant - wave.repeat(4)).abs().mean() < 0.1
    assert (down / constant - wave.repeat_interleave(4)).abs().mean() < 0.1
    depth_m = render_batch([p.scene for p in unseen], [p.cameras[0] for p in unseen]).depth
    true = torch.nn.functional.adaptive_avg_pool2d(torch.tensor(depth_m).log(), 4).flatten(1)
    both = torch.stack([depth / constant, true])
    assert (both - both.mean(dim=2, keepdim=True)).flatten(1).corrcoef()[0, 1] > 0.5
    rest = after - after @ channel @ channel.T
    assert torch.cosine_similarity(rest, before, dim=2).mean() > 0.95


def test_the_fitted_layers_stay_frozen_through_a_resume(tiny_model, tmp_path, monkeypatch):
    options = {"geometry_start": 3, "guided_heads": [[0, 1]], "lora": LORA | {"r": 9}}
    options |= {"problems": MARKS, "follow_ups": True}
    arguments = {"max_steps": 3, "save_steps": 1}
    train(settings(tiny_model, tmp_path / "whole", arguments, **options))
    values = settings(tiny_model, tmp_path / "killed", arguments, **options)
    step = SFTTrainer.training_step

    def dying(trainer, *args):
        if trainer.state.global_step == 2:
            raise KeyboardInterrupt
        return step(trainer, *args)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(SFTTrainer, "training_step", dying)
        train(values)
    train(values, resume=True)
    weights = adapter(tmp_path / "killed")
    torch.testing.assert_close(weights, adapter(tmp_path / "whole"))
    for name in (name for name in weights if "lora_B" in name):
        assert weights[name].any(dim=0).sum() == (9 if "text_model" in name else geometry.RANK)


def test_a_blank_run_is_fitted_to_blank_pictures(tiny_model, tmp_path, monkeypatch):
    given = []
    monkeypatch.setattr(geometry, "fit_geometry", lambda *call: given.extend(call[2]))
    train(settings(tiny_model, tmp_path, geometry_start=2, lora=LORA, blank=True))
    assert [problem.images.std() for problem in given] == [0, 0]


def test_replies_are_taught_and_later_prompts_are_not(tiny_model, tmp_path, monkeypatch):
    rows, compute_loss = [], trainer.GroundedTrainer.compute_loss

    def watched(self, model, inputs, **options):
        decode = self.processing_class.decode
        for ids, labels, places in zip(
            *map(inputs.get, ("input_ids", "labels", "places")), strict=True
        ):
            # A token looks up what the next one says.
            said = {
                tuple(place): decode(ids[1:][(places[:-1] == torch.tensor(place)).all(dim=1)])
                for place in places[~places[:, 0].isnan()].tolist()
            }
            rows.append((decode(ids), decode(labels[labels != -100]), said))
        return compute_loss(self, model, inputs, **options)

    monkeypatch.setattr(trainer.GroundedTrainer, "compute_loss", watched)
    arguments = {"max_steps": 1, "per_device_train_batch_size": 2}
    train(
        settings(tiny_model, tmp_path, arguments, problems=MARKS, follow_ups=True, num_problems=2)
    )
    for problem in ProblemGenerator(**MARKS).generate(range(2)):
        ((whole, taught, said),) = (row for row in rows if problem.solution in row[0])
        turns = [(problem.prompt, problem.solution), *problem.follow_ups]
        assert len(turns) > 1
        for prompt, reply in turns:
            assert f"{prompt}<end_of_utterance>\nAssistant: {reply}<end_of_utterance>" in whole
            assert f"{reply}<end_of_utterance>" in taught
            assert not any(line in taught for line in prompt.splitlines())
        steps = {
            (int(spot[1]), int(spot[2])): spot[0][1:]
            for _, reply in turns
            for spot in SPOT.finditer(reply)
        }
        assert {(int(100 * x), int(100 * y)): text for (x, y), text in said.items()} == steps


@pytest.mark.parametrize(
    ("place", "shares"),
    [((0.75, 0.25), [0, 1, 0, 0]), ((0.0, 1.0), [0, 0, 1, 0]), ((0.5, 0.75), [0, 0, 0.5, 0.5])],
)
def test_attention_is_drawn_to_the_tokens_round_a_place(place, shares):
    weights = torch.full((1, 7, 7), 0.1, requires_grad=True)
    places = torch.full((7, 2), math.nan)
    places[6] = torch.tensor(place)
    is_picture = torch.tensor([0, 1, 1, 1, 1, 0, 0], dtype=torch.bool)
    guidance.attention_misses(weights, is_picture, places).sum().backward()
    assert (-0.1 * weights.grad[0, 6]).tolist() == pytest.approx([0, *shares, 0, 0])
    assert not weights.grad[0, :6].any()


def test_a_guided_head_learns_to_look_at_the_picture(tiny_model, tmp_path, monkeypatch):
    losses, misses = [], trainer.attention_misses
    monkeypatch.setattr(
        trainer, "attention_misses", lambda *call: losses.append(misses(*call)) or losses[-1]
    )
    options = {"problems": MARKS, "guided_heads": [[0, 1]], "num_problems": 1, "lora": LORA}
    train(settings(tiny_model, tmp_path, {"max_steps": 12, "learning_rate": 0.1}, **options))
    assert losses[-1].mean() < 0.5 * losses[0].mean()


def test_a_digit_is_taught_as_its_near_misses():
    found = dict(guidance.blurred_digits("(39, 05), 2.5 m away, not 12.5."))
    assert list(found) == [1, 2, 5, 6, 10, 12]
    assert [int(chances.argmax()) for chances in found.values()] == [3, 9, 0, 5, 2, 5]
    assert [float(chances.sum()) for chances in found.values()] == pytest.approx([1] * 6)
    assert found[1][[2, 3, 4]].tolist() == pytest.approx([0, 0.566, 0.433], abs=0.002)


def test_a_wired_head_copies_the_code_of_the_token_that_it_looks_at(tiny_model):
    model, processor = load_model(str(tiny_model), device_map="cpu", processor_options={})
    model = peft.get_peft_model(model.float(), peft.LoraConfig(**LORA)).requires_grad_(False)
    geometry.fit_geometry(model, processor, ProblemGenerator(**MARKS).generate(range(2)))
    wiring.wire_heads(model, [(0, 1)])
    directions, code = geometry.code_directions(model), torch.linspace(-1, 1, geometry.RANK)
    token, states = directions @ code, []
    block = model.get_decoder().layers[0]
    block.self_attn.register_forward_hook(lambda *call: states.append(call[2][0][0, 0]))
    model.get_decoder()(inputs_embeds=token[None, None])  # Alone, it can look only at itself.
    assert torch.cosine_similarity(states[0], token, dim=0) > 0.99
