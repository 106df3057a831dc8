import numpy as np
import peft
import pytest
import torch
import transformers
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

from groundgym.training import Prompt, RequestError, load_policy
from groundgym.training.policies.hf import seen_size
from tests.training.conftest import ONE_TILE, SMOLVLM


def noise(seed, height=48, width=64):
    return np.random.default_rng(seed).integers(256, size=(height, width, 3), dtype=np.uint8)


@pytest.fixture(scope="module")
def smolvlm():
    return load_policy(f"hf:{SMOLVLM}", max_new_tokens=6, processor_options=ONE_TILE)


def test_smolvlm_runs_through_evaluate_policy_with_no_wrapper(smolvlm):
    envs = make_vec_env("SpatialCount-v0", n_envs=2, seed=0, env_kwargs={"difficulty": "easy"})
    infos = []
    rewards, lengths = evaluate_policy(
        smolvlm,
        envs,
        n_eval_episodes=4,
        return_episode_rewards=True,
        callback=lambda scope, _: infos.append(scope["info"]),
    )
    assert lengths == [1] * 4
    assert all(info["parsed"].isdigit() for info in infos)
    assert rewards == [float(info["parsed"] == info["answer"]) for info in infos]


def test_smolvlm_sees_each_picture_of_a_ragged_batch(smolvlm):
    red, blue = (
        np.full((40, 90, 3), (220, 0, 0), np.uint8),
        np.full((70, 50, 3), (0, 0, 220), np.uint8),
    )
    question = "What color is this? Answer with one word."
    prompts = [
        Prompt(question, [red]),
        Prompt(question, [blue, blue]),
        Prompt(f"Look closely. {question}", [blue]),
    ]
    replies = smolvlm.reply(prompts)
    assert [reply.lower().strip(".") for reply in replies] == ["red", "blue", "blue"]
    usable, unusable = smolvlm.reply([prompts[0], Prompt("<image>", [red])])
    assert usable == replies[0]
    assert isinstance(unusable, RequestError)


def test_cpu_tuning_changes_no_logit_and_encodes_a_picture_once(tiny_model):
    policy = load_policy(f"hf:{tiny_model}")
    stock = transformers.AutoModelForImageTextToText.from_pretrained(tiny_model)
    inputs = policy.processor(
        text=["<image>a", "<image><image>b"],
        images=[[noise(0)], [noise(1), noise(0)]],
        padding=True,
        return_tensors="pt",
    )
    inputs["pixel_attention_mask"][1, 0, 32:] = 0
    encoded = []
    encoder = policy.model.model.vision_model
    encoder.embeddings.register_forward_hook(lambda _, __, output: encoded.append(len(output)))
    real = inputs["attention_mask"].bool()
    for _ in range(2):
        torch.testing.assert_close(
            policy.model(**inputs).logits[real], stock(**inputs).logits[real]
        )
    assert sum(encoded) == 2

    encoder.requires_grad_(True)
    policy.model(**inputs).logits.sum().backward()
    assert encoder.embeddings.patch_embedding.weight.grad.abs().sum() > 0


def test_heads_that_share_keys_give_the_same_logits_and_gradient(tiny_model, tmp_path):
    config = transformers.AutoConfig.from_pretrained(tiny_model)
    config.text_config.update({"num_attention_heads": 4, "initializer_range": 0.5})
    torch.manual_seed(0)
    stock = transformers.AutoModelForImageTextToText.from_config(config).eval()
    processor = transformers.AutoProcessor.from_pretrained(tiny_model, padding_side="left")
    for each in (stock, processor):
        each.save_pretrained(tmp_path)
    inputs = processor(text=["How many cubes?", "Count."], padding=True, return_tensors="pt")
    outcomes = []
    for model in (load_policy(f"hf:{tmp_path}").model, stock):
        weights = model.model.text_model.layers[0].self_attn.k_proj.weight.requires_grad_(True)
        logits = model(**inputs, use_cache=False).logits[inputs["attention_mask"].bool()]
        outcomes.append((logits, *torch.autograd.grad(logits[:, :50].sum(), weights)))
    torch.testing.assert_close(*outcomes, rtol=1e-4, atol=1e-4)


def test_rows_that_share_a_prompt_read_it_once_for_the_same_logits_and_gradient(tiny_model):
    policy = load_policy(f"hf:{tiny_model}")
    stock = transformers.AutoModelForImageTextToText.from_pretrained(tiny_model)
    questions = ["<image>How many red cubes are there?"] * 3 + ["<image>How many?"] * 2
    inputs = policy.processor(
        text=[f"{question} {number}" for number, question in enumerate(questions)],
        images=[[noise(seed)] for seed in (0, 0, 1, 1, 1)],
        padding=True,
        return_tensors="pt",
    )
    real, read = inputs["attention_mask"].bool(), []
    policy.model.model.text_model.norm.register_forward_hook(
        lambda _, __, output: read.append(tuple(output.shape[:2]))
    )
    outcomes = []
    for model in (policy.model, stock):
        weights = model.model.text_model.layers[0].self_attn.v_proj.weight.requires_grad_(True)
        logits = model(**inputs, use_cache=False).logits[real]
        outcomes.append((logits, *torch.autograd.grad(logits[:, :50].sum(), weights)))
    torch.testing.assert_close(*outcomes, rtol=1e-4, atol=1e-5)
    assert read == [(3, real.shape[1] - 1), (5, 1)]


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_bf16_weights_are_widened_on_a_cpu_that_would_emulate_them(
    tiny_model, tmp_path, monkeypatch, native, dtype
):
    policy = load_policy(f"hf:{tiny_model}")
    policy.model.bfloat16().save_pretrained(tmp_path)
    policy.processor.save_pretrained(tmp_path)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    policy = load_policy(f"hf:{tmp_path}", max_new_tokens=2, device_map="cpu")
    assert policy.model.dtype == dtype
    assert isinstance(policy.reply([Prompt("How many?", [noise(0)])])[0], str)


def test_a_lora_adapter_loads_on_its_base(tiny_model, tmp_path):
    base = transformers.AutoModelForImageTextToText.from_pretrained(str(tiny_model))
    torch.manual_seed(0)
    lora = peft.LoraConfig(target_modules=["down_proj"], init_lora_weights=False, lora_alpha=4000)
    peft.get_peft_model(base, lora).save_pretrained(tmp_path)
    plain, adapted = (
        load_policy(f"hf:{folder}", max_new_tokens=4).reply([Prompt("How many?", [noise(0)])])[0]
        for folder in (tiny_model, tmp_path)
    )
    assert isinstance(plain, str)
    assert isinstance(adapted, str)
    assert plain != adapted


def test_the_seen_size_follows_qwens_resize(smolvlm):
    class Qwen:
        image_processor = transformers.Qwen2VLImageProcessorPil()

    assert seen_size(Qwen, (320, 240)) == (308, 252)
    assert smolvlm.seen_size((320, 240)) == (320, 240)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="no model folder"):
        load_policy(f"hf:{tmp_path}/nothing")


def test_the_extras_suffice_for_smolvlm2s_processor():
    processor = transformers.AutoProcessor.from_pretrained(
        "HuggingFaceTB/SmolVLM2-256M-Video-Instruct", **ONE_TILE
    )
    assert processor(text="<image>", images=[noise(0)])["pixel_values"][0].shape[-1] == 512
