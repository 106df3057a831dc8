"""Reading files as people save them, and writing files that are whole or absent."""

import io
import itertools
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image, ImageOps

MAX_TEXT_BYTES = 1 << 30
MAX_YAML_BYTES = 1 << 20  # PyYAML takes seconds a megabyte.
_MAX_YAML_CHARACTERS, _MAX_YAML_DEPTH = 100_000, 20
MAX_IMAGE_PIXELS = 64_000_000
# Left to itself, Pillow also hands PostScript to an outside program.
_IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF", "PPM")
_VALUE_START = re.compile(r"[^\s\ufeff]")  # Joining files leaves their byte-order marks inside.


def read_text(path: Path, *, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """The text of a file in any encoding that JSON allows."""
    if path.stat().st_size > max_bytes:
        raise ValueError(f"{path}: larger than the limit of {max_bytes >> 20} MiB")
    data = path.read_bytes()
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from None


def read_values(path: Path) -> Iterator[tuple[str, Any]]:
    """The objects or rows in a JSON list or in JSON Lines, each after its place for errors."""
    text, decoder, items = read_text(path), json.JSONDecoder(), itertools.count(1)
    line, start, end = 1, 0, 0
    while found := _VALUE_START.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            there = text[error.pos : error.pos + 20].partition("\n")[0]
            cause = f"{error.msg.removesuffix(' at')} at {repr(there) if there else 'its end'}"
            raise ValueError(f"{path}, line {error.lineno}: not JSON: {cause}") from None
        except (RecursionError, ValueError):
            cause = "nested too deeply, or a number too long"
            raise ValueError(f"{path}, line {line}: {cause}") from None
        if isinstance(value, list) and (not value or isinstance(value[0], list | dict)):
            yield from ((f"{path}, item {next(items)}", item) for item in value)
        else:
            yield f"{path}, line {line}", value


def read_records(path: Path) -> list[tuple[str, dict[str, Any]]]:
    """The objects in a JSON list or in JSON Lines, each after its place for error messages."""
    records = []
    for place, record in read_values(path):
        if not isinstance(record, dict):
            raise ValueError(f"{place}: expected a JSON object, not {type(record).__name__}")
        records.append((place, record))
    return records


def read_object(path: Path) -> dict[str, Any]:
    """The one object in a JSON file."""
    if len(records := read_records(path)) != 1:
        raise ValueError(f"{path}: expected one JSON object, not {len(records)}")
    return records[0][1]


class _YamlLoader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML keeps the last, and gives every fault a line."""

    def construct_document(self, node: yaml.Node) -> Any:
        # Aliases of aliases grow without bound for whatever copies or prints the value.
        size, waiting = 0, [(node, 0)]
        while waiting:
            each, depth = waiting.pop()
            size += 1 + len(each.value)
            if size > _MAX_YAML_CHARACTERS or depth > _MAX_YAML_DEPTH:
                limit = f"{_MAX_YAML_CHARACTERS:,} characters or {_MAX_YAML_DEPTH} levels"
                raise _yaml_error(f"more than {limit}, with its aliases written out", each)
            if isinstance(each, yaml.MappingNode):
                waiting += [(part, depth + 1) for pair in each.value for part in pair]
            elif isinstance(each, yaml.SequenceNode):
                waiting += [(item, depth + 1) for item in each.value]
        return super().construct_document(node)

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise _yaml_error(f"the key {key.value!r} is given twice", key)
                seen.add(key.value)
        return node

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except ValueError as error:
            raise _yaml_error(str(error), node) from None


# A run named 2026-01-31 is text. No setting is a date.
_YamlLoader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def _yaml_error(problem: str, node: yaml.Node) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file."""
    text = read_text(path, max_bytes=MAX_YAML_BYTES)
    try:
        value = yaml.load(text, _YamlLoader)
    except yaml.MarkedYAMLError as error:
        line, cause = error.problem_mark.line + 1 if error.problem_mark else 1, error.problem
        if (at := text.find(":\xa0")) >= 0:  # It cannot be seen, and PyYAML blames a later line.
            line, cause = text.count("\n", 0, at) + 1, "a no-break space follows the colon"
        raise ValueError(f"{path}, line {line}: not YAML: {cause}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ValueError(f"{path}, line {line}: not YAML: {error.reason}") from None
    except RecursionError:
        raise ValueError(f"{path}: nested too deeply") from None
    if not isinstance(value, dict):
        raise ValueError(f"{path}: expected a mapping of keys to values")
    return value


def as_path(text: str) -> Path:
    """A path from a config, with either kind of slash and with ~ for the home folder."""
    return Path(text.replace("\\", "/")).expanduser()


def open_image(source: Path | bytes, name: str) -> Image.Image:
    """A decoded image in its own mode, upright. `name` stands for it in errors."""
    file = source if isinstance(source, Path) else io.BytesIO(source)
    try:
        with Image.open(file, formats=_IMAGE_FORMATS) as image:
            if image.width * image.height <= MAX_IMAGE_PIXELS:
                return ImageOps.exif_transpose(image)  # A copy, turned as viewers show it.
    except Image.DecompressionBombError:
        pass
    except Image.UnidentifiedImageError:
        raise ValueError(f"{name}: not an image in any of {', '.join(_IMAGE_FORMATS)}") from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ValueError(f"{name}: cannot read the image: {cause}") from None
    raise ValueError(f"{name}: more than the limit of {MAX_IMAGE_PIXELS:,} pixels")


def read_rgb(source: Path | bytes, name: str) -> NDArray[np.uint8]:
    """An image of any mode as uint8 (H, W, 3). Alpha is dropped."""
    image = open_image(source, name)
    if image.mode.startswith(("I", "F")):  # Pillow would clip these where it should scale them.
        grey = np.asarray(image)
        if image.mode == "F" or grey.min() < 0 or grey.max() > 0xFFFF:
            raise ValueError(f"{name}: save it with 8 or 16 bits a channel")
        image = Image.fromarray((grey >> 8).astype(np.uint8))
    image.info.pop("transparency", None)  # Or Pillow warns that it is lost.
    return np.array(image.convert("RGB"))


def read_mask(source: Path | bytes, name: str) -> NDArray[np.bool_]:
    """The pixels of an image of any mode that are neither black nor wholly transparent."""
    image = open_image(source, name)
    if image.mode.startswith(("I", "F")):
        return np.asarray(image) > 0
    if image.has_transparency_data:
        return np.asarray(image.convert("RGBA").convert("LA")).min(axis=2) > 0
    return np.asarray(image.convert("L")) > 0


def as_png(pixels: NDArray[np.uint8]) -> bytes:
    """A picture as a PNG file, lightly compressed for speed."""
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


class DatasetFolder:
    """The folder that a dataset's own paths start from, and may not leave."""

    def __init__(self, folder: Path) -> None:
        self._folder = Path(os.path.realpath(folder))
        # A Hub download is a folder of links to its repository's blobs, or to its cache's.
        self._blobs = [
            owner / "blobs"
            for parent in self._folder.parents
            if parent.name == "snapshots" and parent.parent.name.startswith("datasets--")
            for owner in parent.parents[:2]
        ]

    def path(self, name: str) -> Path:
        """The absolute path for a name with either kind of slash."""
        path = Path(os.path.normpath(self._folder / name.replace("\\", "/")))
        target = Path(os.path.realpath(path))
        if target.is_relative_to(self._folder):
            return path
        if not path.is_relative_to(self._folder):
            raise ValueError(f"the path {name!r} leaves the dataset's folder {self._folder}")
        if not any(map(target.is_relative_to, self._blobs)):
            raise ValueError(f"the path {name!r} leaves the dataset's folder by a link to {target}")
        return path


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Give a scratch path to write to, which becomes `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    """Write indented JSON, whole or not at all."""
    with written_whole(path) as scratch:
        scratch.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")
