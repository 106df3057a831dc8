"""The README's Qwen2.5-VL path, on that architecture and processor with random weights."""

import json

import pytest
import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel

from groundgym.cli import main
from tests.training.test_grpo import samples, settings, train

TEMPLATE = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{% for part in turn.content %}"
    "{{ part.text if part.type == 'text' else '<|vision_start|><|image_pad|><|vision_end|>' }}"
    "{% endfor %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


@pytest.fixture(scope="module")
def qwen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("qwen")
    vocab = {letter: index for index, letter in enumerate(sorted(ByteLevel.alphabet()))}
    tokenizer = transformers.Qwen2Tokenizer(vocab=vocab, merges=[], eos_token="<|im_end|>")
    names = ["im_start", "im_end", "vision_start", "vision_end", "image_pad", "video_pad"]
    tokenizer.add_tokens([f"<|{name}|>" for name in names], special_tokens=True)
    ids = {name: tokenizer.convert_tokens_to_ids(f"<|{name}|>") for name in names}
    transformers.Qwen2_5_VLProcessor(
        image_processor=transformers.Qwen2VLImageProcessor(),
        video_processor=transformers.Qwen2VLVideoProcessor(),
        tokenizer=tokenizer,
        chat_template=TEMPLATE,
    ).save_pretrained(folder)
    small = {"hidden_size": 16, "intermediate_size": 32}
    text = {"num_hidden_layers": 1, "num_attention_heads": 2, "num_key_value_heads": 2}
    text |= {"vocab_size": len(tokenizer), "bos_token_id": None, "eos_token_id": ids["im_end"]}
    text["rope_parameters"] = {"rope_type": "default", "mrope_section": [2, 1, 1]}
    config = transformers.Qwen2_5_VLConfig(
        text_config=small | text,
        vision_config=small | {"depth": 1, "num_heads": 2, "out_hidden_size": 16},
        image_token_id=ids["image_pad"],
        video_token_id=ids["video_pad"],
        vision_start_token_id=ids["vision_start"],
        vision_end_token_id=ids["vision_end"],
    )
    torch.manual_seed(0)
    transformers.AutoModelForImageTextToText.from_config(config).save_pretrained(folder)
    return folder


def test_qwen_answers_about_pictures_and_videos(qwen, tmp_path):
    out = tmp_path / "results.jsonl"
    options = "SpatialMix-v0 --types count video_count --per-type 2 --max-new-tokens 3"
    assert main(["eval", *options.split(), "--model", f"hf:{qwen}", "--out", str(out)]) == 0
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    assert [(row["error"], row["truncated"]) for row in rows] == [(None, True)] * 4


def test_qwen_trains_and_its_pixels_count_in_the_size_that_it_saw(qwen, tmp_path, monkeypatch):
    from groundgym.training.grpo import rewards as grpo_rewards

    sizes, score = [], grpo_rewards.score
    monkeypatch.setattr(
        grpo_rewards,
        "score",
        lambda reply, **truth: sizes.append(truth["image_size"]) or score(reply, **truth),
    )
    problems = {"tasks": "context", "options": {"convention": "pixel"}}
    lora = {"target_modules": r".*language_model.*\.(q|v)_proj"}
    train(settings(qwen, tmp_path, {"max_steps": 1}, problems=problems, lora=lora))
    assert len(samples(tmp_path)) == 4
    assert sizes == [(308, 252)] * 4
