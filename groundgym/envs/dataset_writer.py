"""Writing datasets in Spatial Scene Bench's folder format."""

import io
import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from tqdm import tqdm

from groundgym import __version__
from groundgym._executor import IN_PROCESS, Executor
from groundgym._files import write_json, written_whole
from groundgym._journal import Journal
from groundgym.envs.dataset_recipes import Recipe, SceneRecord, StagedScenes
from groundgym.envs.problem import Problem
from groundgym.envs.scene_bench_files import ABOUT_FILE, FORMAT_VERSION, QUESTIONS_FILE
from groundgym.renderers import Render, render, render_batch
from groundgym.scenes import Camera

MAX_SCENES = 10_000_000
JOURNAL_FILE = "unfinished.jsonl"


def write_dataset(
    out: Path, recipe: Recipe, num_scenes: int, *, executor: Executor = IN_PROCESS
) -> int:
    """Fill a new or empty folder, or finish an interrupted one. Return the number of questions.

    The questions file appears last, so a folder without one is unfinished.
    """
    is_new = not out.exists() or (out.is_dir() and not any(out.iterdir()))
    if not is_new and not (out / JOURNAL_FILE).exists():
        raise FileExistsError(
            f"{out} exists and is not an empty folder; remove it or choose another"
        )
    about = {
        "format_version": FORMAT_VERSION,
        "groundgym": __version__,
        "staged": isinstance(recipe, StagedScenes),
        "num_scenes": num_scenes,
        **asdict(recipe),
    }
    with closing(Journal(out / JOURNAL_FILE, about)) as journal:
        scenes = executor.map(partial(_encode_scene, recipe), range(len(journal), num_scenes))
        for files, rows in tqdm(
            scenes, initial=len(journal), total=num_scenes, unit="scene", delay=1
        ):
            for name, data in files.items():
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                (out / name).write_bytes(data)
            journal.append(rows)
        write_json(out / ABOUT_FILE, about)
        count = _write_questions(out / QUESTIONS_FILE, journal)
    for leftover in (*out.glob(".*.partial"), out / JOURNAL_FILE):
        leftover.unlink(missing_ok=True)
    return count


def _write_questions(path: Path, journal: Journal) -> int:
    count = 0
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for rows in journal:
            file.writelines(json.dumps(row) + "\n" for row in rows)
            count += len(rows)
    return count


def _encode_scene(recipe: Recipe, index: int) -> tuple[dict[str, bytes], list[dict[str, Any]]]:
    """A worker's job: a scene's files by name, and the rows of its questions."""
    record = recipe.record(index)
    files: dict[str, bytes] = {}

    def add(name: str, save: Callable[[io.BytesIO], None]) -> str:
        save(buffer := io.BytesIO())
        files[name] = buffer.getvalue()
        return name

    def add_picture(name: str, rgb: Any) -> str:
        return add(name, partial(Image.fromarray(rgb).save, format="PNG", compress_level=3))

    def add_geometry(name: str, view: Render) -> None:
        add(name, partial(np.savez_compressed, depth=view.depth, instance=view.instance))

    pictures: dict[tuple[Camera, ...], list[str]] = {}
    for number, camera in enumerate(record.views):
        view, name = render(record.scene, camera), f"{record.id}_v{number}"
        pictures[camera,] = [add_picture(f"images/{name}.png", view.rgb)]
        add_geometry(f"geometry/{name}.npz", view)
    if record.video:
        frames = render_batch([record.scene] * len(record.video), record.video)
        pictures[record.video] = [
            add_picture(f"video/{record.id}/f{n:02}.png", rgb) for n, rgb in enumerate(frames.rgb)
        ]
        add_geometry(f"video_geometry/{record.id}.npz", frames)
    description = {
        "scene": record.scene.to_dict(),
        "views": [camera.to_dict() for camera in record.views],
        "video": [camera.to_dict() for camera in record.video],
    }
    files[f"scenes/{record.id}.json"] = f"{json.dumps(description, indent=2)}\n".encode()
    return files, [_row(record, problem, pictures[problem.cameras]) for problem in record.problems]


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
