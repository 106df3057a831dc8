"""`agent:hf:`, on Qwen's architecture and template. Its weights are random, so it is prompted."""

import json
import shutil

import pytest
import torch
import transformers
from trl.chat_template_utils import qwen3_vl_chat_template

from groundgym.cli import main
from tests.training.test_episode_trainer import native
from tests.training.test_qwen import qwen  # noqa: F401


@pytest.fixture
def rollout(tmp_path):
    options = f"select_drink --seeds 0 --raw --no-map --image-size 56 --out {tmp_path / 'out'}"
    return lambda model: main(["rollout", *options.split(), "--policy", f"agent:hf:{model}"])


def test_a_template_with_tools_drives_the_robot(qwen, rollout, tmp_path, monkeypatch):  # noqa: F811
    folder = shutil.copytree(qwen, tmp_path / "model")
    (folder / "chat_template.jinja").write_text(qwen3_vl_chat_template)
    tokenizer, prompts = transformers.AutoTokenizer.from_pretrained(folder), []
    kind = transformers.Qwen2_5_VLForConditionalGeneration
    generate = kind.generate
    turns = iter(["See <|image_pad|>.", native("observe"), native("done", reason="Enough.")])

    def scripted(model, **given):
        generate(model, **given | {"max_new_tokens": 1})  # It really reads its input.
        prompts.append(tokenizer.decode(given["input_ids"][0]))
        said = tokenizer(f"{next(turns).removesuffix('$')}<|im_end|>", return_tensors="pt")
        return torch.cat([given["input_ids"], said["input_ids"]], 1)

    monkeypatch.setattr(kind, "generate", scripted)
    assert rollout(folder) == 0
    assert [prompt.count("<|vision_start|>") for prompt in prompts] == [3, 3, 6]
    assert '"name": "execute_actions"' in prompts[0]
    assert '<tool_response>\n{"status":"finish"' in prompts[2]
    result = json.loads((tmp_path / "out/select_drink/seed-0.json").read_text())
    assert (result["termination_reason"], result["policy_calls"]) == ("done", 3)
    assert result["agent"]["input_tokens"] == sum(len(tokenizer.encode(text)) for text in prompts)


def test_a_template_without_tools_is_refused(qwen, rollout, capsys):  # noqa: F811
    assert rollout(qwen) == 1
    assert "chat template takes no tools" in capsys.readouterr().err
