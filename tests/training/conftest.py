from contextlib import contextmanager

import pytest

SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
ONE_TILE = {"do_image_splitting": False, "size": {"longest_edge": 512}}
END = "<end_of_utterance>"


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """A folder with SmolVLM's architecture and processor, shrunk, and with random weights."""
    import torch
    from transformers import AutoConfig, AutoModelForImageTextToText, AutoProcessor

    folder = tmp_path_factory.mktemp("tiny-model")
    config = AutoConfig.from_pretrained(SMOLVLM)
    small = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1}
    config.text_config.update(
        {**small, "num_attention_heads": 2, "num_key_value_heads": 2, "head_dim": 8}
    )
    config.vision_config.update({**small, "num_attention_heads": 2, "image_size": 64})
    torch.manual_seed(0)
    AutoModelForImageTextToText.from_config(config, dtype=torch.float32).save_pretrained(folder)
    edge = {"longest_edge": 64}
    AutoProcessor.from_pretrained(
        SMOLVLM, do_image_splitting=False, size=edge, max_image_size=edge, image_seq_len=1
    ).save_pretrained(folder)
    return folder


@contextmanager
def killed_after(trainer_class, steps):
    """The run in this block is stopped by Ctrl-C once it has made this many steps."""
    step = trainer_class.training_step

    def dying(trainer, *args):
        if trainer.state.global_step == steps:
            raise KeyboardInterrupt
        return step(trainer, *args)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trainer_class, "training_step", dying)
        with pytest.raises(KeyboardInterrupt):
            yield


def thinker(processor, *, opens):
    """Make the delimiters special tokens, and have the template open a think block or not."""
    delimiters = ["<think>", "</think>", "<answer>", "</answer>"]
    processor.tokenizer.add_tokens(delimiters, special_tokens=True)
    if opens:
        processor.chat_template += "{% if add_generation_prompt %}<think>\n{% endif %}"
    return processor


def script(monkeypatch, model, processor, texts):
    """Have the model generate these texts, one a row. No small model thinks by itself."""
    import torch

    tokenizer = processor.tokenizer
    rows = tokenizer(texts, add_special_tokens=False)["input_ids"]
    space, width = tokenizer.encode(" ", add_special_tokens=False), max(map(len, rows))
    for text, row in zip(texts, rows, strict=True):
        if text.endswith(END):
            row += [tokenizer.pad_token_id] * (width - len(row))
        else:  # One that is cut off runs to the limit.
            row[:0] = space * (width - len(row))
    said = torch.tensor(rows)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    monkeypatch.setattr(model, "generate", lambda input_ids, **_: torch.cat([input_ids, said], 1))
