"""The fitted start, and what a chat of several turns teaches."""

import math

import peft
import pytest
import torch
from PIL import Image
from trl import SFTTrainer
from trl.trainer.sft_trainer import DataCollatorForVisionLanguageModeling

from groundgym.envs import ProblemGenerator
from groundgym.envs.questions.solutions.narrator import SPOT
from groundgym.renderers import render_batch
from groundgym.training.policies.hf import load_model
from groundgym.training.sft import geometry, labels, lookup
from groundgym.training.sft.run import _SolvedRows
from groundgym.training.sft.trainer import GroundedTrainer
from tests.training.conftest import END, SMOLVLM, shrunk
from tests.training.test_sft import EVERY_LAYER, START, adapter, settings, train

EDGE = {"longest_edge": 256}
MARKS = {"tasks": "depth_order", "look": "plain"}
STARTED = {"start": START, "lora": EVERY_LAYER, "problems": MARKS, "follow_ups": True}


@pytest.fixture(scope="module")
def deep_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deep-model")
    return shrunk(folder, num_hidden_layers=5, hidden_size=32, head_dim=16)


def batches(processor, task, seeds, **options):
    generator = ProblemGenerator(task, **options)
    rows = _SolvedRows(
        generator, None, None, False, False, tasks_with_steps=[task], blank=False, follow_ups=True
    )
    collate = DataCollatorForVisionLanguageModeling(processor, completion_only_loss=True)
    for seed, problem in zip(seeds, generator.generate(seeds), strict=True):
        yield labels.labelled(collate, processor, [rows.row(seed, problem)])


def test_smolvlm_gains_place_and_depth_and_looks_up_names_in_new_rooms():
    options = {"do_image_splitting": False, "size": EDGE, "max_image_size": EDGE}
    model, processor = load_model(
        SMOLVLM, device_map="cpu", processor_options=options | {"image_seq_len": 16}
    )
    lora = peft.LoraConfig(
        **EVERY_LAYER, rank_pattern={r"text_model.layers.4.self_attn.._proj": 192}
    )
    model = peft.get_peft_model(model, lora).requires_grad_(False)
    problems = ProblemGenerator("depth_order").generate(range(38))
    fitted, unseen = problems[:16] + problems[22:], problems[16:22]

    def tokens():
        pictures = [[Image.fromarray(problem.images[0])] for problem in unseen]
        pixels = processor.image_processor(images=pictures, return_tensors="pt")["pixel_values"]
        return torch.stack(list(model.get_image_features(pixels).pooler_output)).float()

    before = tokens()
    geometry.fit_geometry(model, processor, fitted)
    after, channel = tokens(), geometry.code_directions(model).float()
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

    lookup.fit_lookup(model, 4, batches(processor, "locate", range(40)))
    found = []
    for batch in batches(processor, "locate", range(40, 45)):
        (spots,), is_picture = (
            batch.pop("spots"),
            batch["input_ids"][0] == model.config.image_token_id,
        )
        weights = model(**batch, output_attentions=True).attentions[4][0, 0, spots.columns]
        found += (weights[:, is_picture] * (spots.heat(16) > 0)).sum(dim=1).tolist()
    assert sum(found) / len(found) > 0.45  # An even gaze over the picture would give under 0.25.


def test_the_fitted_layers_stay_frozen_through_a_resume(deep_model, tmp_path, monkeypatch):
    arguments = {"max_steps": 3, "save_steps": 1}
    train(settings(deep_model, tmp_path / "whole", arguments, **STARTED))
    values = settings(deep_model, tmp_path / "killed", arguments, **STARTED)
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

    def ranks(part):
        return {
            int(w.any(dim=0).sum())
            for name, w in weights.items()
            if part in name and "lora_B" in name
        }

    assert ranks("vision_model") == {geometry.RANK}
    assert ranks("text_model.layers.0") == {0}
    assert ranks("text_model.layers.1.self_attn.k_proj") == {16}
    assert ranks("text_model.layers.2") == {32}


def test_a_blank_run_is_fitted_to_blank_pictures(deep_model, tmp_path, monkeypatch):
    given, fit = [], geometry.fit_geometry
    monkeypatch.setattr(geometry, "fit_geometry", lambda *call: (given.extend(call[2]), fit(*call)))
    train(settings(deep_model, tmp_path, blank=True, **STARTED))
    assert [problem.images.std() for problem in given] == [0, 0]
    assert all(each.isfinite().all() for each in adapter(tmp_path).values())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"lora": EVERY_LAYER | {"r": 16}}, "rank 32 on the attention of layer 1"),
        ({"steps": False}, "steps give places"),
    ],
)
def test_a_start_that_cannot_be_fitted_is_refused(deep_model, tmp_path, changes, cause):
    with pytest.raises(ValueError, match=cause):
        train(settings(deep_model, tmp_path, **STARTED | changes))


def test_the_relays_learn_to_look_at_the_name(deep_model, tmp_path, monkeypatch):
    losses, compute_loss = [], GroundedTrainer.compute_loss

    def watched(trainer, *args, **options):
        loss = compute_loss(trainer, *args, **options)
        losses.append(trainer._metrics["train"]["attention_loss"][-1])
        return loss

    monkeypatch.setattr(GroundedTrainer, "compute_loss", watched)
    arguments = {"max_steps": 24, "learning_rate": 0.03, "per_device_train_batch_size": 2}
    train(settings(deep_model, tmp_path, arguments, num_problems=2, **STARTED))
    assert losses[-1] < 0.6 * losses[0]


def test_replies_are_taught_and_later_prompts_are_not(tiny_model):
    _, processor = load_model(str(tiny_model), device_map="cpu", processor_options={})
    problems, decode = ProblemGenerator(**MARKS).generate(range(2)), processor.decode
    for problem, batch in zip(
        problems, batches(processor, "depth_order", range(2), look="plain"), strict=True
    ):
        (ids,), (taught,), (spots,) = batch["input_ids"], batch["labels"], batch["spots"]
        turns, taught = (
            [(problem.prompt, problem.solution), *problem.follow_ups],
            decode(taught[taught >= 0]),
        )
        assert len(turns) > 1
        for prompt, reply in turns:
            assert f"{prompt}{END}\nAssistant: {reply}{END}" in decode(ids)
            assert f"{reply}{END}" in taught
            assert not any(line in taught for line in prompt.splitlines())
        steps = {step["name"]: step for _, reply in turns for step in SPOT.finditer(reply)}
        assert sorted(spots.names) == sorted(steps)
        for name, column, (x, y) in zip(spots.names, spots.columns, spots.places, strict=True):
            assert name.endswith(decode(ids[column]).strip())
            assert (int(100 * x), int(100 * y)) == (int(steps[name]["x"]), int(steps[name]["y"]))
            said = decode([ids[n + 1] for n, source in spots.readers.items() if source == column])
            assert steps[name][0] == f"{name} is at ({said}"
        assert len(spots.digits) == 6 * len(steps)
        assert all(chances[int(decode(ids[n]))] > 0.1 for n, chances in spots.digits.items())


def test_a_place_is_shared_among_the_tokens_round_it():
    spots = labels.Spots("locate", places=[(0.75, 0.25), (0.0, 1.0), (0.5, 0.75)])
    assert spots.heat(4).tolist() == [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0.5, 0.5]]


def test_a_digit_is_taught_as_its_near_misses():
    found = dict(labels.blurred_digits("(39, 05), 2.5 m away, not 12.5."))
    assert list(found) == [1, 2, 5, 6, 10, 12]
    assert [int(chances.argmax()) for chances in found.values()] == [3, 9, 0, 5, 2, 5]
    assert [float(chances.sum()) for chances in found.values()] == pytest.approx([1] * 6)
    assert found[1][[2, 3, 4]].tolist() == pytest.approx([0, 0.566, 0.433], abs=0.002)
