"""One HTML page for a rollout: its scores, and each episode's video, stages and transcript."""

import base64
import json
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from groundgym._files import read_records
from groundgym.training.evaluation.pages import Page, html_table
from groundgym.training.evaluation.report import settings_list
from groundgym.training.robot.results import RolloutFolder, Trial, outcome
from groundgym.training.robot.scorecard import scorecard_cells
from groundgym.training.robot.transcript import PICTURES, TRANSCRIPT
from groundgym.training.robot.video import VIDEO_FORMATS

# Of videos, and as much of pictures. A browser is slow to open more, and a suite has gigabytes.
MAX_EMBEDDED_BYTES = 48 << 20
_MAX_ARGUMENT_CHARACTERS = 2000
_UNSHOWN = ("format_version", "policy", "action_key", "recordings", "vla_settings")
_STYLE = """
h2 { font-size: 1.1rem; margin-top: 1.6rem }
dl { display: flex; flex-wrap: wrap; gap: .1rem 1.4rem; font-size: .9rem }
dl div { max-width: 100% } dt, dd { display: inline } dt { opacity: .7 }
dd { margin-left: .4rem; overflow-wrap: anywhere }
@media (max-width: 600px) { :root { font-size: 13px } }
summary { cursor: pointer } p, summary { overflow-wrap: anywhere }
main > details { margin: .5rem 0; padding: .5rem .7rem; border: 1px solid var(--line);
  border-left: 4px solid var(--tone); border-radius: 6px }
main > details > summary b { margin-right: .6rem }
.success { --tone: #1a8a45 } .failure { --tone: #b07800 } .error { --tone: #d63b3b }
.played { display: flex; flex-wrap: wrap; gap: 0 1.5rem; align-items: start; margin-top: .6rem }
.played > * { max-width: 100% } .played img { margin-bottom: .6rem }
ol { margin: 0; padding: 0; list-style: none }
li { padding: .3rem 0 } li.assistant, li.result + li.call { border-top: 1px solid var(--line) }
li > small, li summary { font-size: .85rem; opacity: .7 }
p, pre { margin: .25rem 0; white-space: pre-wrap; overflow-wrap: anywhere }
pre { max-height: 22rem; overflow: auto; padding: .4rem; background: #8882; border-radius: 4px;
  font-size: .85rem }
figure { display: grid; gap: 3px; margin: .3rem 0; align-items: start;
  grid-template-columns: repeat(auto-fill, minmax(min(45%, 270px), 1fr)) }
figure img { width: 100%; aspect-ratio: 8 / 5; object-fit: contain; background: #000 }
"""
PAGE = Page("rollout", _STYLE)


def write_page(path: Path, folder: RolloutFolder, summary: Mapping[str, Any]) -> None:
    """Write the page for all that the folder holds."""
    records = sorted((folder.errors | folder.results).items(), key=lambda item: item[0].name)
    videos, pictures = _Media(path), _Media(path)

    def body() -> Iterator[str]:
        yield settings_list(dict(_chosen(folder.settings)))
        if summary["scorecard"]:
            yield _table(scorecard_cells(summary["scorecard"]))
        yield _table([_TASK_COLUMNS, *map(_task_cells, summary["tasks"])])
        yield "<p>Scores are in percent of the maximum, and none is a leaderboard score.</p>\n"
        if summary["not_run"]:
            yield f"<p>Not run: {escape(', '.join(summary['not_run']))}</p>\n"
        yield "<h2>Episodes</h2>\n<main>\n"
        for number, (trial, record) in enumerate(records):
            tone = "error" if "error" in record else ["failure", "success"][record["is_success"]]
            yield f'<details class="{tone}"{"" if number else " open"}><summary>'
            name = escape(trial.name).replace("/", "/<wbr>")
            yield f"<b>{name}</b> {escape(outcome(record))}</summary>\n"
            yield from _played(trial, record, folder.path, videos)
            yield from _said(trial, record, folder.path, pictures)
            yield "</details>\n"
        yield "</main>\n"

    PAGE.write(path, f"Rollout of {folder.settings['policy']}", body())


class _Media:
    """Files go into the page while there is room, and after that they are linked."""

    def __init__(self, page: Path) -> None:
        self._page, self._room = page, MAX_EMBEDDED_BYTES

    def admits(self, size: int) -> bool:
        if fits := size <= self._room:
            self._room -= size
        return fits

    def link(self, file: Path) -> str:
        address = quote(Path(os.path.relpath(file, self._page.parent)).as_posix())
        return f'<p>This page is full: see <a href="{address}">{escape(file.name)}</a>.</p>\n'


_TASK_COLUMNS = ("task", "score", "successes", "episodes", "unscored", "backend")


def _task_cells(row: Mapping[str, Any]) -> list[str]:
    share = "-" if row["mean_share"] is None else f"{100 * row['mean_share']:.1f}"
    return [str({**row, "score": share}[column]) for column in _TASK_COLUMNS]


def _chosen(settings: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """The settings that say something to a reader."""
    for name, value in settings.items():
        if name in ("agent", "model") and value:
            yield from _chosen(value) if isinstance(value, dict) else ()
        elif value and name not in _UNSHOWN:
            yield name, value


def _played(trial: Trial, record: Mapping[str, Any], folder: Path, media: _Media) -> Iterator[str]:
    yield '<div class="played">'
    for kind in VIDEO_FORMATS if "error" not in record else ():
        if (video := trial.path(folder, f".{kind}")).is_file():
            fits = media.admits(video.stat().st_size)
            yield _image(video.read_bytes(), kind, "The cameras") if fits else media.link(video)
    if stages := record.get("stages"):
        times_s = record.get("stage_times_s", {})
        cells = (_stage_cells(stage, times_s.get(stage["name"])) for stage in stages)
        yield _table([("stage", "points", "of", "at"), *cells])
    yield "</div>\n"


def _said(trial: Trial, record: Mapping[str, Any], folder: Path, media: _Media) -> Iterator[str]:
    if agent := record.get("agent"):
        counts = {"responses": record.get("policy_calls")} | agent
        shown = ("responses", "input_tokens", "output_tokens")
        yield settings_list({key: counts[key] for key in shown if counts[key] is not None})
        if (lines := trial.path(folder, TRANSCRIPT)).is_file():
            yield from _transcript(lines, trial.path(folder, PICTURES), media)


def _stage_cells(stage: Mapping[str, Any], time_s: float | None) -> list[str]:
    most = "-" if stage["maximum"] is None else f"{round(stage['maximum'], 2):g}"
    when = "-" if time_s is None else f"{time_s:g} s"
    return [stage["name"], f"{round(stage['points'], 2):g}", most, when]


def _transcript(file: Path, pictures: Path, media: _Media) -> Iterator[str]:
    lines = [line for _, line in read_records(file)]
    with ExitStack() as stack:
        archive = None
        try:
            if pictures.is_file():
                archive = stack.enter_context(zipfile.ZipFile(pictures))
                names = [name for line in lines for name in line.get("pictures", ())]
                if not media.admits(sum(archive.getinfo(name).file_size for name in names)):
                    archive = None
                    yield media.link(pictures)
            yield "<ol>\n"
            for line in lines:
                shown = map(archive.read, line.get("pictures", ())) if archive else ()
                images = "".join(_image(jpeg, "jpeg", "What the model saw") for jpeg in shown)
                figure = images and f"<figure>{images}</figure>"
                yield f'<li class="{escape(line["role"])}">{_turn(line)}{figure}</li>\n'
            yield "</ol>\n"
        except zipfile.BadZipFile as error:
            raise ValueError(f"{pictures}: {error}") from None
        except (AttributeError, KeyError, TypeError) as error:
            raise ValueError(f"{file}: not as a rollout writes it: {error!r}") from None


def _turn(line: Mapping[str, Any]) -> str:
    role, text = line["role"], line["text"]
    if role == "system":
        return _folded("The briefing", text)
    if role == "assistant":
        cut = "<small>cut off by the token limit</small>" if line.get("truncated") else ""
        said = text and f"<p>{escape(text)}</p>"
        return f"{_folded('Reasoning', line.get('reasoning'))}{said}{cut}"
    if role == "call":
        return f"<b>{escape(line['name'])}</b> <small>at {line['time_s']:g} s</small>{_asked(text)}"
    first, _, state = text.partition("\n")
    told = _object(first)
    printed = [_block(told.pop(key)) for key in ("output", "error") if told.get(key)]
    words = ", ".join(f"{key} {value}" for key, value in told.items() if value != "") or first
    return f"<p>{escape(words)}</p>{''.join(printed)}{_folded('State', state)}"


def _asked(arguments: str) -> str:
    if isinstance(code := _object(arguments).get("code"), str):
        return _block(code)
    if len(arguments) > _MAX_ARGUMENT_CHARACTERS:
        return _folded(f"{len(arguments):,} characters of arguments", arguments)
    return "" if arguments == "{}" else _block(arguments)


def _object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _folded(title: str, text: str | None) -> str:
    return f"<details><summary>{title}</summary>{_block(text)}</details>" if text else ""


def _block(text: str) -> str:
    return f"<pre>\n{escape(text)}</pre>"


def _image(data: bytes, kind: str, name: str) -> str:
    return f'<img alt="{name}" src="data:image/{kind};base64,{base64.b64encode(data).decode()}">'


def _table(lines: Iterable[Iterable[str]]) -> str:
    return html_table([[escape(str(cell)) for cell in cells] for cells in lines], has_total=False)
