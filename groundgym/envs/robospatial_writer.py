"""Writing problems in the format of a downloaded RoboSpatial-Home folder."""

import math
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from groundgym._checks import blaming, check_choice
from groundgym._files import write_json
from groundgym._output import Output
from groundgym.envs.frozen.robospatial_files import ANNOTATIONS_FILE, PICTURE_FIELDS, picture_name
from groundgym.rewards.robospatial import CATEGORIES

_MAX_DEPTH_MM = np.iinfo(np.uint16).max


@dataclass(frozen=True, kw_only=True, eq=False)
class RoboSpatialRecord:
    """One item. `question` is the whole prompt, and any points in it run from 0 to 1.

    A "context" record has a `mask`, (H, W) and non-zero where a point is right. The others have
    an `answer`, "yes" or "no". `image` is uint8 (H, W, 3) and `depth_m` is (H, W). `split` and
    `revision` are written only where given.
    """

    category: str
    question: str
    image: NDArray[np.uint8]
    answer: str | None = None
    mask: NDArray[np.bool_] | None = None
    depth_m: NDArray[np.floating] | None = None
    split: str | None = None
    revision: int | None = None


def write_robospatial(
    folder: str | os.PathLike[str], records: Iterable[RoboSpatialRecord], *, overwrite: bool = False
) -> int:
    """Write `annotations.json` and `images/`, and return the number of items.

    Depth is saved as 16-bit millimetres, with 0 where there is none. The annotations come last,
    so an interrupted folder is never taken for a dataset.
    """
    folder = Path(folder)
    with Output(folder, folder / ANNOTATIONS_FILE, {}) as output:
        if not output.is_empty:
            if not overwrite:
                raise FileExistsError(
                    f"{folder} is not empty; overwrite it or choose another folder"
                )
            _remove_dataset(folder)
        return _write(folder, records)


def _write(folder: Path, records: Iterable[RoboSpatialRecord]) -> int:
    (folder / "images").mkdir(exist_ok=True)
    annotations = []
    counts: Counter[str] = Counter()
    for number, record in enumerate(records, 1):
        with blaming(f"record {number}"):
            answer, pictures = _answer(record), _pictures(record)
        names = {
            key: picture_name(key, record.category, counts[record.category]) for key in pictures
        }
        for key, pixels in pictures.items():
            Image.fromarray(pixels).save(folder / names[key])
        text = {"category": record.category, "question": record.question, "answer": answer}
        origin = {key: value for key in ("split", "revision") if (value := getattr(record, key))}
        annotations.append(text | {key: names.get(key) for key in PICTURE_FIELDS} | origin)
        counts[record.category] += 1
    write_json(folder / ANNOTATIONS_FILE, annotations)
    return len(annotations)


def _remove_dataset(folder: Path) -> None:
    """Remove only what this writer would have written."""
    (folder / ANNOTATIONS_FILE).unlink(missing_ok=True)
    for prefix in PICTURE_FIELDS.values():
        for category in CATEGORIES:
            for path in folder.glob(f"images/{prefix}_{category}_*.png"):
                path.unlink()


def _answer(record: RoboSpatialRecord) -> str:
    if not record.question.strip():
        raise ValueError("the question is empty")
    if check_choice("category", record.category, CATEGORIES) != "context":
        return check_choice("answer", str(record.answer).lower(), ("yes", "no")).capitalize()
    if record.mask is None or record.mask.ndim != 2 or not record.mask.any():
        raise ValueError("a context record needs an (H, W) mask that is not empty")
    return _corners_inside(record.mask != 0)


def _pictures(record: RoboSpatialRecord) -> dict[str, NDArray[np.integer]]:
    image = record.image
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3:
        raise ValueError(f"the image must be uint8 (H, W, 3), not {image.dtype} {image.shape}")
    pictures: dict[str, NDArray[np.integer]] = {"img": image}
    if record.depth_m is not None:
        depth_mm = np.rint(record.depth_m * 1000)
        is_known = (depth_mm >= 0) & (depth_mm <= _MAX_DEPTH_MM)
        pictures["depth_image"] = np.where(is_known, depth_mm, 0).astype(np.uint16)
    if record.mask is not None:
        pictures["mask"] = np.where(record.mask, 255, 0).astype(np.uint8)
    for key, pixels in pictures.items():
        if key != "img" and pixels.shape != image.shape[:2]:
            raise ValueError(f"{key} is {pixels.shape}, but the image is {image.shape[:2]}")
    return pictures


def _corners_inside(mask: NDArray[np.bool_]) -> str:
    """The corners of a square well inside the mask, which score in full under every rule.

    The top left comes first, as it is the one corner that the even-odd rule counts as inside.
    """
    top, left, side = _largest_square(mask)
    near, far = side // 4, side - 1 - side // 4
    height, width = mask.shape
    decimals = max(3, math.ceil(math.log10(4 * max(width, height))))

    def share(pixel: int, size: int) -> float:
        # Midway between the pixel's centre and the place that the official rule rounds to it.
        return round(((pixel + 0.5) / size + pixel / max(size - 1, 1)) / 2, decimals)

    corners = ((near, near), (far, near), (far, far), (near, far))
    pairs = ((share(left + x, width), share(top + y, height)) for x, y in corners)
    return f"[{', '.join(f'({x:.{decimals}f}, {y:.{decimals}f})' for x, y in pairs)}]"


def _largest_square(mask: NDArray[np.bool_]) -> tuple[int, int, int]:
    """The top, left and side of the largest square of set pixels."""
    fits, side = mask, 1  # Where a square of that side has its top left pixel.
    while (larger := fits[:-1, :-1] & fits[1:, :-1] & fits[:-1, 1:] & fits[1:, 1:]).any():
        fits, side = larger, side + 1
    places = np.argwhere(fits)
    top, left = places[len(places) // 2]
    return int(top), int(left), side
