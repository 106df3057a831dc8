import json

import pytest
import torch
from PIL import Image

from groundgym.envs import ProblemGenerator
from groundgym.training.policies.hf import load_model
from tests.training.test_sft import adapter, settings, train

PROBLEMS = {"tasks": ["count", "relation"], "look": "plain"}


@pytest.fixture
def opinionated(tiny_model, tmp_path):
    """The tiny model with sharp predictions. Even ones would leave nothing to forget."""
    model, processor = load_model(str(tiny_model), device_map="cpu", processor_options={})
    model.lm_head.weight *= 60
    for part in (model, processor):
        part.save_pretrained(tmp_path / "opinionated")
    return tmp_path / "opinionated"


def tuned(model, folder, trainer=(), **changes):
    trainer = {"max_steps": 12, "per_device_train_batch_size": 4, **dict(trainer)}
    options = {"problems": PROBLEMS, "steps": False, "num_problems": 4} | changes
    train(settings(model, folder, {"learning_rate": 1e-2} | trainer, **options))
    return folder


def first_words(model, problem):
    """The log-probabilities of a reply's first token."""
    model, processor = load_model(str(model), device_map="cpu", processor_options={})
    parts = [{"type": "image"}, {"type": "text", "text": problem.prompt}]
    chat = [{"role": "user", "content": parts}]
    text = processor.apply_chat_template(chat, add_generation_prompt=True)
    inputs = processor(text=text, images=[Image.fromarray(problem.images[0])], return_tensors="pt")
    with torch.no_grad():
        return model(**inputs).logits[0, -1].float().log_softmax(dim=0)


def test_a_kept_task_drifts_less_while_the_other_is_learnt(opinionated, tmp_path):
    held = tuned(opinionated, tmp_path / "held", {"save_steps": 12}, keep=["count"])
    free = tuned(opinionated, tmp_path / "free")
    problem = next(p for p in ProblemGenerator(**PROBLEMS).generate(range(4)) if p.task == "count")
    before = first_words(opinionated, problem)
    held_kl, free_kl = (
        (before.exp() * (before - first_words(run / "model", problem))).sum()
        for run in (held, free)
    )
    assert held_kl < free_kl / 2
    log = json.loads((held / "checkpoint-12" / "trainer_state.json").read_text())["log_history"]
    assert log[0]["kept_kl"] == pytest.approx(0, abs=1e-5)  # So the two models' tokens line up.
    assert log[-1]["kept_kl"] > log[0]["kept_kl"]
    assert log[-1]["loss"] < log[0]["loss"]


def test_the_answers_of_a_kept_task_are_not_taught(tiny_model, tmp_path):
    (only,) = ProblemGenerator(**PROBLEMS).generate([0])
    trainer = {"max_steps": 1, "optim": "sgd", "learning_rate": 1.0}
    moved = []
    for keep in ([only.task], []):
        run = tuned(tiny_model, tmp_path / str(len(keep)), trainer, keep=keep, num_problems=1)
        moved.append(max(w.abs().max() for name, w in adapter(run).items() if "lora_B" in name))
    assert moved[0] < moved[1] / 20
