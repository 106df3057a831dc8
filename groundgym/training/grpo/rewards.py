"""Rewards in the form that TRL's GRPOTrainer takes."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from groundgym.rewards import Reply, Score, score
from groundgym.training.policies.decoding import ReplyDecoder
from groundgym.training.policies.hf import seen_size

_SCORE_COLUMNS = inspect.signature(score).parameters.keys() - {"reply", "format_weight"}


def answer_reward(completions: Sequence[Any], **columns: Any) -> list[float]:
    """The accuracy of each completion, for `reward_funcs`. It is also logged by task."""
    return accuracies(replies_of(completions, columns), columns)


def format_reward(completions: Sequence[Any], **columns: Any) -> list[float]:
    """1 for each completion that ends in its only `<answer>` block, with a readable answer in it.

    Raises:
        ValueError: if a prompt does not ask for the block.
    """
    if not all("<answer>" in str(prompt) for prompt in columns.get("prompts", ())):
        raise ValueError(
            "format_reward pays for an <answer> block that the prompt does not ask for: "
            "pass in_block=True to problem_dataset"
        )
    return [result.format for result in _scores(replies_of(completions, columns), columns)]


def accuracies(replies: Sequence[Reply], columns: Mapping[str, Any]) -> list[float]:
    """The accuracy of each reply, which is logged by task."""
    results = list(_scores(replies, columns))
    if log_metric := columns.get("log_metric"):
        for task, reply, result in zip(columns["task"], replies, results, strict=True):
            log_metric(f"accuracy/{task}", result.accuracy)
            log_metric(f"unreadable/{task}", float(not result.parsed))
            log_metric(f"truncated/{task}", float(reply.truncated))
    return [result.accuracy for result in results]


def replies_of(completions: Sequence[Any], columns: Mapping[str, Any]) -> list[Reply]:
    """The completions as replies. TRL's text shows neither a cut nor a special token."""
    texts = [each if isinstance(each, str) else each[-1].get("content") for each in completions]
    if (trainer := _trainer(columns)) is None:
        return [text if isinstance(text, Reply) else Reply(text or "") for text in texts]
    decode = ReplyDecoder(
        trainer.processing_class, trainer.eos_token_ids, **trainer.chat_template_kwargs
    )
    rows = zip(texts, columns["prompts"], columns["completion_ids"], strict=True)
    if trainer.tools:  # The tokens then hold what the tools said too.
        return [Reply(text or "", truncated=decode.is_cut_off(ids)) for text, _, ids in rows]
    return [decode(prompt, ids) for _, prompt, ids in rows]


def _trainer(columns: Mapping[str, Any]) -> Any:
    """The trainer that is calling, if one is. It passes no tokenizer, but does pass a method.

    TRL does not promise this, which is why pyproject.toml bounds it.
    """
    owner = getattr(columns.get("log_metric"), "__self__", None)
    return owner if hasattr(owner, "eos_token_ids") else None


def _scores(replies: Sequence[Reply], columns: Mapping[str, Any]) -> Iterator[Score]:
    trainer = _trainer(columns)
    for index, reply in enumerate(replies):
        truth = {name: columns[name][index] for name in _SCORE_COLUMNS & columns.keys()}
        if trainer and truth.get("convention") == "pixel":
            truth["image_size"] = seen_size(trainer.processing_class, tuple(truth["image_size"]))
        yield score(reply, **truth)
