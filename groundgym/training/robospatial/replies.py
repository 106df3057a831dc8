"""Where replies to RoboSpatial-Home come from: saved predictions, or a model by its name."""

import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from groundgym._checks import as_int, as_text, brief
from groundgym._files import read_object, read_records, write_json
from groundgym._output import Output
from groundgym.envs.frozen.robospatial_files import Item
from groundgym.rewards import Reply
from groundgym.training.policies import MODEL_FORMS, Policy, Prompt, RequestError
from groundgym.training.policies.settings import IMPLIED_IN_V1
from groundgym.training.robospatial.scoring import reply_marks

Answered = list[tuple[Item, Reply]]
_SAVE_EVERY_S = 20
_SPECIFICATION = re.compile(r"random$|(?:hf|openai|py):")
_ADAPTERS = {"qwen2vl": "hf:Qwen/Qwen2-VL-7B-Instruct", "gpt": "openai:gpt-4o"}
_NEEDS_OWN_CODE = {
    "llava_next": ("lmms-lab/llama3-llava-next-8b", "the llava package"),
    "spatialvlm": ("remyxai/SpaceMantis", "the mantis package"),
    "robopoint": ("wentao-yuan/robopoint-v1-vicuna-v1.5-13b", "the robopoint package"),
    "molmo": ("allenai/Molmo-7B-D-0924", "code from its Hub repository"),
}


def resolve_model(name: str, path: str | None = None) -> str:
    """The model specification for one of the official evaluator's names, or for one of ours."""
    if _SPECIFICATION.match(name):
        if path:
            raise ValueError(f"{name} names its own weights, so it takes no MODEL_PATH")
        return name
    # Any ending is allowed, as in "qwen2vl_finetuned": it only names the output files.
    family = next((key for key in _ADAPTERS | _NEEDS_OWN_CODE if name.startswith(key)), None)
    if family is None:
        names = ", ".join(_ADAPTERS | _NEEDS_OWN_CODE)
        raise ValueError(f"the model must be one of {names}, or {MODEL_FORMS}, not {name!r}")
    if path and _SPECIFICATION.match(path):
        return path
    if family in _ADAPTERS:
        return f"{_ADAPTERS[family].partition(':')[0]}:{path}" if path else _ADAPTERS[family]
    weights, needs = _NEEDS_OWN_CODE[family]
    raise ValueError(
        f"{name} needs {needs} to load. Serve {path or weights} behind an OpenAI-compatible "
        f"endpoint, set OPENAI_BASE_URL and run `groundgym robospatial {name} "
        f"openai:{path or weights}`, or wrap it in a class with `predict` and run "
        f"`groundgym robospatial {name} py:<module>:<factory>`"
    )


def join_predictions(path: Path, items: Sequence[Item]) -> tuple[Answered, dict[str, int]]:
    """Match predictions to items on the exact question and picture path, and count the others."""
    predictions = [record for _, record in read_records(path)]
    if not predictions:
        raise ValueError(f"{path} holds no predictions")
    for key in ("question", "img", "answer"):
        if not any(key in record for record in predictions):
            keys = ", ".join(predictions[0])
            raise ValueError(f"{path}: no prediction has {key!r}; the first has {keys}")
    replies: Answered = []
    used: set[int] = set()
    replaced: set[int] = set()
    for file in dict.fromkeys(item.file for item in items):
        # Predictions that name their annotation file are the only ones for that file.
        named = [n for n, record in enumerate(predictions) if record.get("source_file") == file]
        by_key: dict[tuple[str, str], list[int]] = {}
        for number in named or range(len(predictions)):
            by_key.setdefault(_key(predictions[number]), []).append(number)
        for item in items:
            if item.file != file or not (item.is_well_formed and item.img):
                continue
            if numbers := by_key.get((item.question, item.img)):
                used.update(numbers)
                replaced.update(numbers[:-1])
                last = predictions[numbers[-1]]
                if as_int(last.get("revision")) not in (None, item.revision):
                    raise ValueError(
                        f"{path} answers revision {brief(last['revision'])} of {item.place}, "
                        f"not {item.revision}: they are different problems"
                    )
                replies.append((item, _reply(last)))
    if not replies:
        question, img = _key(predictions[0])
        raise ValueError(
            f"{path}: no prediction has an item's exact question and img; "
            f"the first has {question[:80]!r} and {img[:80]!r}"
        )
    unused = len(predictions) - len(used)
    return replies, {
        "unmatched predictions have no item with their question and img": unused,
        "repeated predictions were replaced by the last for their item": len(replaced),
    }


def earlier_run(predictions: Path, record: Path) -> dict[str, Any]:
    """The settings that gave a model's predictions. Version 1 kept them in each prediction."""
    if not predictions.exists():
        return {}
    if record.exists():
        return read_object(record)
    run = next((each.get("run") for _, each in read_records(predictions)), None)
    return {"format_version": 1, **run} if isinstance(run, dict) else {}


def saved_replies(output: Output) -> dict[tuple[str, str], Reply]:
    """What an unfinished run with the same settings has left in its predictions file."""
    if not output.path.exists():
        return {}
    output.require_same_run(
        earlier_run(output.path, output.record) or None,
        implied=IMPLIED_IN_V1,
        advice="repeat its options, or give --overwrite",
    )
    return {_key(record): _reply(record) for _, record in read_records(output.path)}


def ask_model(
    policy: Policy,
    items: Sequence[Item],
    output: Output,
    *,
    known: Mapping[tuple[str, str], Reply],
    batch_size: int,
    progress: bool,
) -> Answered:
    """A reply to each item that is not `known`, kept in `output` so that a fault loses none.

    Raises:
        RequestError: after the first batch with a failed request.
    """
    replies, is_ours = dict(known), bool(known)
    served = next((reply.model for reply in known.values() if reply.model), None)

    def so_far() -> Answered:
        return [(i, replies[i.question, i.img]) for i in items if (i.question, i.img) in replies]

    def save() -> None:
        nonlocal is_ours
        if len(replies) > len(known):
            if not is_ours:  # Another run's replies must never stand under these settings.
                output.path.unlink(missing_ok=True)
                is_ours = True
            output.record_settings()
            write_json(output.path, [_prediction(item, reply) for item, reply in so_far()])

    pending = [item for item in items if (item.question, item.img) not in replies]
    saved_at = time.monotonic()
    bar = tqdm(total=len(items), initial=len(so_far()), unit="item", disable=not progress, delay=1)
    try:
        for start in range(0, len(pending), batch_size):
            batch, error = pending[start : start + batch_size], None
            for n, reply in policy.stream([Prompt(i.question, [i.photo()]) for i in batch]):
                if isinstance(reply, RequestError):
                    error = error or reply
                    continue
                if reply.model and reply.model != (served := served or reply.model):
                    raise ValueError(
                        f"{output.path} holds replies of the model {brief(served)}, and the "
                        f"server now answers as {brief(reply.model)}: give --overwrite"
                    )
                replies[batch[n].question, batch[n].img] = reply
                bar.update()
            if error:
                raise RequestError(
                    f"the model failed, and nothing was scored: {error}. Run the command again to "
                    f"go on from the {len(so_far())} replies that it gave"
                )
            if time.monotonic() - saved_at > _SAVE_EVERY_S:
                save()
                saved_at = time.monotonic()
    finally:
        save()
        bar.close()
    return so_far()


def _key(record: Mapping[str, Any]) -> tuple[str, str]:
    return _text(record, "question"), _text(record, "img").replace("\\", "/")


def _text(record: Mapping[str, Any], key: str) -> str:
    return str(as_text(record.get(key)) or "")


def _reply(record: Mapping[str, Any]) -> Reply:
    return Reply(
        _text(record, "answer"),
        truncated=_text(record, "truncated").strip().lower() in ("true", "1"),
        reasoning=_text(record, "reasoning") or None,
        model=_text(record, "model") or None,
    )


def _prediction(item: Item, reply: Reply) -> dict[str, Any]:
    own = {"img": item.img, "category": item.category, "question": item.question}
    return own | {"answer": reply, "revision": item.revision, **reply_marks(reply)}
