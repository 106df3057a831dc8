import shutil

import peft
import pytest
import torch
import transformers

from groundgym.rewards import score
from groundgym.training import Prompt, RequestError, load_policy
from groundgym.training.policies import hf
from tests.training.conftest import END, SMOLVLM, script, thinker
from tests.training.test_hf import noise

QUESTION = Prompt("How many?", [noise(0)])


def inputs_of(policy, prompt):
    """The tokens that the model is given."""
    seen = []
    policy.model.register_forward_pre_hook(
        lambda _, __, inputs: seen.append(inputs["input_ids"][0].tolist()), with_kwargs=True
    )
    policy.reply([prompt])
    return seen[0]


@pytest.mark.parametrize(
    ("opens", "tokens", "reply", "reasoning", "truncated", "accuracy"),
    [
        (False, f"3{END}", "3", None, False, 1),
        (False, "I see 3", "I see 3", None, True, 0),
        (False, "<answer>3</answer> so", "<answer>3</answer> so", None, True, 1),
        (False, f"<think>Maybe 5</think>3{END}", "3", "Maybe 5", False, 1),
        (False, "<think>The answer is 3.", "", "The answer is 3.", True, 0),
        (True, f"Maybe 5</think>3{END}", "3", "Maybe 5", False, 1),
        (True, "<answer>3</answer> Or", "", "<answer>3</answer> Or", True, 0),
    ],
)
def test_a_reply_keeps_its_reasoning_apart_and_says_if_it_was_cut_off(
    tiny_model, monkeypatch, opens, tokens, reply, reasoning, truncated, accuracy
):
    policy = load_policy(f"hf:{tiny_model}")
    script(monkeypatch, policy.model, thinker(policy.processor, opens=opens), [tokens, f"1{END}"])
    said, short = policy.reply([QUESTION, QUESTION])
    assert score(said, answer="3", answer_type="count").accuracy == accuracy
    assert (said, said.reasoning, said.truncated) == (reply, reasoning, truncated)
    assert not short.truncated


def test_a_think_tag_in_the_question_opens_no_block(tiny_model, monkeypatch):
    policy = load_policy(f"hf:{tiny_model}")
    script(monkeypatch, policy.model, thinker(policy.processor, opens=False), [f"3{END}"])
    assert policy.reply([Prompt("Begin with <think>", [noise(0)])]) == ["3"]


@pytest.mark.parametrize("written", [True, False], ids=["by-the-template", "llava-style"])
def test_the_prompt_starts_with_one_bos_token(tiny_model, written):
    policy = load_policy(f"hf:{tiny_model}", max_new_tokens=1)
    processor, tokenizer = policy.processor, policy.processor.tokenizer
    tokenizer.add_bos_token = True
    if not written:
        processor.chat_template = processor.chat_template.replace(tokenizer.bos_token, "")
    ids = inputs_of(policy, QUESTION)
    assert (ids[0], ids.count(ids[0])) == (tokenizer.bos_token_id, 1)


def test_the_system_prompt_comes_first(tiny_model):
    policy = load_policy(f"hf:{tiny_model}", max_new_tokens=1)
    ids = inputs_of(policy, Prompt("How many?", [noise(0)], system="Be exact."))
    assert f"System: Be exact.{END}\nUser:" in policy.processor.decode(ids)


def test_samples_follow_the_seed_and_differ_between_repeats(tiny_model):
    def replies(deterministic=True, **options):
        policy = load_policy(f"hf:{tiny_model}", max_new_tokens=3, batch_size=2, **options)
        state = torch.get_rng_state()
        said = [policy.reply([QUESTION] * 3, deterministic=deterministic) for _ in range(2)]
        assert torch.equal(torch.get_rng_state(), state)
        return [*said[0], *said[1]]

    greedy, hot = replies(), replies(temperature=1)
    assert (len(set(greedy)), len(set(hot)), len(set(replies(False)))) == (1, 6, 6)
    assert replies(temperature=1) == hot != replies(temperature=1, seed=1)
    assert (
        replies(False, temperature=0) == replies(temperature=1, extra_body={"top_k": 1}) == greedy
    )


def test_replies_arrive_batch_by_batch(tiny_model):
    policy = load_policy(f"hf:{tiny_model}", max_new_tokens=1, batch_size=2)
    passes = []
    policy.model.register_forward_hook(lambda *_: passes.append(1))
    arrivals = [(index, len(passes)) for index, _ in policy.stream([QUESTION] * 3)]
    assert arrivals == [(0, 1), (1, 1), (2, 2)]


def test_the_context_is_never_overrun(tiny_model):
    policy = load_policy(f"hf:{tiny_model}", max_new_tokens=1)
    length = len(inputs_of(policy, QUESTION))
    policy = load_policy(f"hf:{tiny_model}", max_new_tokens=50)
    policy.model.config.text_config.max_position_embeddings = length + 3
    passes = []
    policy.model.register_forward_hook(lambda *_: passes.append(1))
    fits, too_long = policy.reply([QUESTION, Prompt("How many? " * 9, [noise(0)])])
    assert (len(passes), fits.truncated) == (3, True)
    assert isinstance(too_long, RequestError)
    assert f"context holds {length + 3}" in str(too_long)


def test_a_models_identity_is_all_that_decides_its_replies(tiny_model, tmp_path):
    base, adapter = shutil.copytree(tiny_model, tmp_path / "base"), tmp_path / "adapter"
    model = transformers.AutoModelForImageTextToText.from_pretrained(base)
    peft.get_peft_model(model, peft.LoraConfig(target_modules=["down_proj"])).save_pretrained(
        adapter
    )
    for name in ("optimizer.pt", "training_args.bin", "trainer_state.json", "eval.run.json"):
        (base / name).write_text("{}")
    assert hf.weights_identity(str(base)) == hf.weights_identity(str(tiny_model))
    files, seen = [base / file.name for file in tiny_model.iterdir()], set()
    for file in [None, *files]:
        if file:
            file.write_bytes(file.read_bytes() + b" ")
        seen |= {hf.weights_identity(str(base)), hf.weights_identity(str(adapter))}
    assert len(seen) == 2 * (len(files) + 1) > 10


def test_a_hub_ids_identity_is_its_commit():
    identity = hf.weights_identity(SMOLVLM)
    assert f"/snapshots/{identity}/" in transformers.utils.cached_file(SMOLVLM, "config.json")
