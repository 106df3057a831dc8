"""The `hf:<id or folder>` model: a Transformers vision-language model, or a LoRA adapter on one."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from groundgym._checks import import_extra
from groundgym._fingerprint import files_digest
from groundgym.envs.problems.chat import chat
from groundgym.rewards import Reply
from groundgym.training.policies.base import Prompt, RequestError, StreamingPolicy, describe
from groundgym.training.policies.cpu_tuning import tune_for_cpu
from groundgym.training.policies.decoding import ReplyDecoder

if TYPE_CHECKING:
    from groundgym.training.policies.settings import ModelSettings

# What Transformers and PEFT load. A folder may also hold optimiser states, logs and results.
_MODEL_FILES = (
    *("*.safetensors", "*model*.bin", "*.index.json", "config.json", "*_config.json"),
    *("tokenizer.json", "tekken.json", "vocab.*", "merges.txt", "*.model", "*.tiktoken"),
    *("added_tokens.json", "special_tokens_map.json", "chat_template.*", "*_chat_templates/*"),
)


class HFPolicy(StreamingPolicy):
    """Batched generation with a loaded model and its processor.

    A `temperature` always applies, and 0 is greedy. Without one, replies are greedy if they are to
    be deterministic, and else sampled as the model's own config says.
    """

    def __init__(self, model: Any, processor: Any, settings: "ModelSettings") -> None:
        self.model = model
        self.processor = processor
        self._batch_size = settings.batch_size
        self._seed, self._batches = settings.seed, 0
        self._options: dict[str, Any] = {"max_new_tokens": settings.max_new_tokens}
        if settings.temperature is not None:
            self._options["do_sample"] = settings.temperature > 0
        if settings.temperature:
            self._options["temperature"] = float(settings.temperature)
        self._options |= settings.extra_body
        eos_ids = self._options.get("eos_token_id", model.generation_config.eos_token_id)
        self.decode = ReplyDecoder(processor, eos_ids)

    def stream(
        self, prompts: Sequence[Prompt], *, deterministic: bool = True
    ) -> Iterator[tuple[int, Reply | RequestError]]:
        # Batched by their number of pictures, so that no picture is padded to a video's length.
        alike = defaultdict(list)
        for index, prompt in enumerate(prompts):
            alike[len(prompt.images)].append(index)
        for indices in alike.values():
            for start in range(0, len(indices), self._batch_size):
                batch = indices[start : start + self._batch_size]
                replies = self._reply_batch([prompts[index] for index in batch], deterministic)
                yield from zip(batch, replies, strict=True)

    def seen_size(self, size: tuple[int, int]) -> tuple[int, int]:
        return seen_size(self.processor, size)

    def _reply_batch(
        self, prompts: Sequence[Prompt], deterministic: bool
    ) -> list[Reply | RequestError]:
        try:
            return [*self._generate(prompts, deterministic)]
        except (RuntimeError, ValueError) as error:
            if len(prompts) == 1:
                return [RequestError(describe(error))]
        # Memory ran out, or one prompt is unusable: asking singly saves the others.
        return [self._reply_batch([prompt], deterministic)[0] for prompt in prompts]

    def _generate(self, prompts: Sequence[Prompt], deterministic: bool) -> list[Reply]:
        chats = [[*p.messages] or chat(p.text, p.images, system=p.system) for p in prompts]
        texts = [self.processor.apply_chat_template(c, add_generation_prompt=True) for c in chats]
        tokens, length = self.complete(texts, prompts, deterministic)
        return [self.decode(c, row[length:]) for c, row in zip(chats, tokens, strict=True)]

    def complete(
        self, texts: Sequence[str], prompts: Sequence[Prompt], deterministic: bool
    ) -> tuple[list[list[int]], int]:
        """The tokens of rendered chats with the model's turns, and where those turns begin."""
        bos = self.processor.tokenizer.bos_token
        inputs = self.processor(
            text=texts,
            images=[[Image.fromarray(image) for image in prompt.images] for prompt in prompts],
            padding=True,
            add_special_tokens=not (bos and texts[0].startswith(bos)),  # Some templates write it.
            return_tensors="pt",
        ).to(self.model.device, self.model.dtype)
        length = inputs["input_ids"].shape[1]
        options = {"do_sample": not deterministic, **self._options}
        options["max_new_tokens"] = self._within_context(length, options["max_new_tokens"])
        with self._seeded(prompts):
            return self.model.generate(**inputs, **options).tolist(), length

    def _within_context(self, prompt_tokens: int, new_tokens: int) -> int:
        """Past its context a model goes on, and writes nonsense."""
        context = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        if context is None:
            return new_tokens
        if prompt_tokens >= context:
            raise ValueError(
                f"the prompt takes {prompt_tokens} tokens, and the model's context holds {context}"
            )
        return min(new_tokens, context - prompt_tokens)

    @contextmanager
    def _seeded(self, prompts: Sequence[Prompt]) -> Iterator[None]:
        """Random numbers of this batch's own, which leave those of a trainer as they were."""
        import torch

        self._batches += 1
        # With the prompts, or every worker and every resumed run would draw the same numbers.
        asked = [(prompt.text, prompt.sample) for prompt in prompts]
        key = zlib.crc32(repr((self._seed, self._batches, asked)).encode())
        with torch.random.fork_rng(range(torch.accelerator.device_count())):
            torch.manual_seed(key)
            yield


def seen_size(processor: Any, size: tuple[int, int]) -> tuple[int, int]:
    """The (width, height) after the processor's resize."""
    images = processor.image_processor
    if "image_grid_thw" not in images.model_input_names:  # Only Qwen's kind answers in pixels.
        return size
    _, rows, columns = images(images=[Image.new("RGB", size)])["image_grid_thw"][0]
    return int(columns) * images.patch_size, int(rows) * images.patch_size


def weights_identity(name: str) -> str | None:
    """A digest of a folder's model files, or a Hub id's commit. An adapter's has its base's too."""
    base = _base_of(name)
    if Path(name).is_dir():
        own = files_digest(
            sorted({file for each in _MODEL_FILES for file in Path(name).glob(each)})
        )
    else:
        utils = import_extra("transformers", "hf").utils
        config = utils.cached_file(name, "config.json" if base == name else "adapter_config.json")
        own = utils.extract_commit_hash(config, None)
    return own if base == name else f"{own} on {weights_identity(base)}"


def load_model(
    name: str, *, device_map: str | None, processor_options: Mapping[str, Any]
) -> tuple[Any, Any]:
    """A frozen model and its processor. An adapter loads its base."""
    import_extra("torch", "hf")
    transformers = import_extra("transformers", "hf")
    base = _base_of(name)
    model = transformers.AutoModelForImageTextToText.from_pretrained(
        base, dtype="auto", device_map=device_map
    )
    tune_for_cpu(model)
    if base != name:
        model = import_extra("peft", "hf").PeftModel.from_pretrained(model, name)
    # A trained adapter carries the processor settings that it was trained with, if any.
    own = base == name or transformers.utils.has_file(name, "processor_config.json")
    processor = transformers.AutoProcessor.from_pretrained(
        name if own else base, padding_side="left", **processor_options
    )
    return model.eval().requires_grad_(False), processor


def _base_of(name: str) -> str:
    """The model that an adapter was trained on. Any other model is its own base."""
    if name.startswith((".", "/")) and not Path(name).is_dir():
        raise FileNotFoundError(f"no model folder at {name}")
    if not import_extra("transformers", "hf").utils.find_adapter_config_file(name):
        return name
    return import_extra("peft", "hf").PeftConfig.from_pretrained(name).base_model_name_or_path
