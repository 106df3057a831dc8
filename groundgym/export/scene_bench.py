"""Writing datasets in Spatial Scene Bench's folder format."""

import io
import itertools
import json
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from groundgym import __version__
from groundgym._executor import IN_PROCESS, Executor
from groundgym._files import as_png, written_whole
from groundgym._output import Output, append_lines, drop_torn_line
from groundgym.envs.frozen.scene_bench_files import ABOUT_FILE, FORMAT_VERSION, QUESTIONS_FILE
from groundgym.envs.problems.problem import Problem
from groundgym.envs.questions.marks import marked
from groundgym.export.files import require_room
from groundgym.export.recipes import Recipe, SceneRecord, StagedScenes
from groundgym.renderers import Render, render, render_batch
from groundgym.scenes import Camera

MAX_SCENES = 10_000_000
LOG_FILE = "unfinished.jsonl"  # A line of rows for each finished scene.
_BLOCK_BYTES = 4096  # The least that a file takes on disk.
_ADVICE = "repeat its options, or choose another --out, as you must if a revision has changed"

Rows = list[dict[str, Any]]
EncodedScene = tuple[dict[str, bytes], Rows]


def write_dataset(
    out: Path, recipe: Recipe, num_scenes: int, *, executor: Executor = IN_PROCESS
) -> int:
    """Fill a new or empty folder, or finish an interrupted one. Return the number of questions.

    The questions file appears last, so a folder without one is unfinished.
    """
    is_staged = isinstance(recipe, StagedScenes)
    about = {
        "format_version": FORMAT_VERSION,
        "groundgym": __version__,
        "staged": is_staged,
        "num_scenes": num_scenes,
        **asdict(recipe),
        "revisions": recipe.revisions,
    }
    log = out / LOG_FILE
    with Output(out, out / ABOUT_FILE, about) as output:
        done = _scenes_done(output, recipe)
        scenes = executor.map(partial(_encode_scene, recipe), range(done, num_scenes))
        sample = list(itertools.islice(scenes, len(recipe.tasks) if is_staged else 1))
        require_room(out, [_size_on_disk(*scene) for scene in sample], num_scenes - done, "scenes")
        for files, rows in tqdm(
            itertools.chain(sample, scenes), initial=done, total=num_scenes, unit="scene", delay=1
        ):
            output.record_settings()
            for name, data in files.items():
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                (out / name).write_bytes(data)
            append_lines(log, [rows])
        output.record_settings()
        count = _write_questions(out / QUESTIONS_FILE, log, recipe)
        log.unlink()
    return count


def _size_on_disk(files: dict[str, bytes], rows: Rows) -> int:
    blocks = sum(len(data) // _BLOCK_BYTES + 1 for data in files.values())
    return blocks * _BLOCK_BYTES + 2 * len(json.dumps(rows))


def _scenes_done(output: Output, recipe: Recipe) -> int:
    """How far an earlier run got. Anything else in the folder is refused."""
    out, log = output.path, output.path / LOG_FILE
    if not log.exists():
        if output.record.exists() and not (out / QUESTIONS_FILE).exists():
            output.require_same_run(advice=_ADVICE)
        elif not output.is_empty:
            raise FileExistsError(
                f"{out} exists and is not an empty folder; remove it or choose another"
            )
        return 0
    first = next(_entries(log), None)
    output.require_same_run(
        first if isinstance(first, dict) else None,  # Where version 1 kept its settings.
        implied={"split": "test", "look": "plain", "revisions": dict.fromkeys(recipe.revisions, 1)},
        advice=_ADVICE,
    )
    drop_torn_line(log)
    return sum(isinstance(entry, list) for entry in _entries(log))


def _entries(log: Path) -> Iterator[Any]:
    """The log's whole lines, one in memory at a time."""
    with log.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                yield json.loads(line)
            except ValueError:
                if line.endswith(b"\n") or not line.startswith((b"[", b"{")):
                    raise ValueError(
                        f"{log}, line {number}: damaged; remove the folder and start again"
                    ) from None


def _write_questions(path: Path, log: Path, recipe: Recipe) -> int:
    count, revisions = 0, recipe.revisions
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for row in (row for entry in _entries(log) if isinstance(entry, list) for row in entry):
            origin = {"split": recipe.split, "revision": revisions[row["type"]]}
            file.write(json.dumps(row | origin) + "\n")
            count += 1
    return count


def _encode_scene(recipe: Recipe, index: int) -> EncodedScene:
    """A worker's job: a scene's files by name, and the rows of its questions."""
    record = recipe.record(index)
    files: dict[str, bytes] = {}
    pictures: dict[tuple[Camera, ...], list[str]] = {}
    marks = [mark for problem in record.problems for mark in problem.marks]  # Only if staged.
    for number, camera in enumerate(record.views):
        view, name = render(record.scene, camera, look=record.look), f"{record.id}_v{number}"
        pictures[camera,] = [f"images/{name}.png"]
        (rgb,) = marked(view.rgb[None], marks)
        files |= {f"images/{name}.png": as_png(rgb), f"geometry/{name}.npz": _geometry(view)}
    if record.video:
        looks = None if record.look is None else [record.look] * len(record.video)
        frames = render_batch([record.scene] * len(record.video), record.video, looks=looks)
        shown = marked(frames.rgb, marks)
        pngs = {f"video/{record.id}/f{n:02}.png": as_png(rgb) for n, rgb in enumerate(shown)}
        pictures[record.video] = list(pngs)
        files |= pngs | {f"video_geometry/{record.id}.npz": _geometry(frames)}
    description = {
        "scene": record.scene.to_dict(),
        "views": [camera.to_dict() for camera in record.views],
        "video": [camera.to_dict() for camera in record.video],
    }
    files[f"scenes/{record.id}.json"] = f"{json.dumps(description, indent=2)}\n".encode()
    return files, [_row(record, problem, pictures[problem.cameras]) for problem in record.problems]


def _geometry(view: Render) -> bytes:
    np.savez_compressed(file := io.BytesIO(), depth=view.depth, instance=view.instance)
    return file.getvalue()


def _row(record: SceneRecord, problem: Problem, pictures: list[str]) -> dict[str, Any]:
    return {
        "id": problem.id,
        "scene_id": record.id,
        "type": problem.task,
        "modality": problem.modality,
        "question": problem.question,
        "answer": problem.answer,
        "answer_type": problem.answer_type,
        "options": list(problem.options),
        "view": None if problem.modality == "video" else record.views.index(problem.cameras[0]),
        "metadata": dict(problem.metadata),
        "images": pictures,
    }
