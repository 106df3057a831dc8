"""The pictures of both kinds of dataset: their modes, their limits, and where they may lie."""

import shutil

import numpy as np
import pytest
from PIL import ExifTags, Image

from groundgym.envs import RoboSpatialDataset, SceneBenchDataset
from groundgym.envs.frozen import scene_bench
from groundgym.envs.frozen.robospatial_files import read_items
from tests.robospatial_data import POLYGON, save

GREY = np.arange(0, 240, 5, dtype=np.uint8).reshape(6, 8)
RGB = np.dstack([GREY] * 3)
MASK = GREY > 100


def questions(folder, *names, **options):
    row = {"id": "q", "type": "count", "question": "?", "answer": "1", "answer_type": "count"}
    return SceneBenchDataset(save(folder / "rows.json", [row | {"images": names}]), **options)


def annotations(folder, name):
    row = {"category": "configuration", "question": "?", "answer": "Yes", "img": name}
    return RoboSpatialDataset(save(folder / "rows.json", [row]))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "set").mkdir()
    return tmp_path / "set"


@pytest.fixture(params=[questions, annotations])
def read(request, folder):
    return lambda name: request.param(folder, name)[0].images[0]


def paletted(pixels):
    image = Image.fromarray(255 - pixels).convert("P")
    image.putpalette([255 - index for index in range(256) for _ in "RGB"])
    return image


def turned(path):
    """As a phone saves it: on its side, with a tag that says so."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.rot90(RGB)).save(path, exif=exif)


PHOTOS = {
    "rgba": lambda path: Image.fromarray(RGB).convert("RGBA").save(path),
    "grey": lambda path: Image.fromarray(GREY).save(path),
    "grey and alpha": lambda path: Image.fromarray(GREY).convert("LA").save(path),
    "palette": lambda path: paletted(GREY).save(path),
    "palette and alpha": lambda path: paletted(GREY).save(path, transparency=bytes(range(256))),
    "16-bit": lambda path: Image.fromarray(GREY * np.uint16(257)).save(path),
    "16-bit tiff": lambda path: Image.fromarray((GREY * np.uint16(257)).astype(">u2")).save(
        path, "TIFF"
    ),
    "cmyk tiff": lambda path: Image.fromarray(RGB).convert("CMYK").save(path, "TIFF"),
    "webp named png": lambda path: Image.fromarray(RGB).save(path, "WEBP", lossless=True),
    "turned": turned,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("write", PHOTOS.values(), ids=PHOTOS)
def test_a_photo_reads_the_same_in_any_mode(folder, read, write):
    write(folder / "a.png")
    np.testing.assert_array_equal(read("a.png"), RGB, strict=True)


WHITE = np.where(MASK, 255, 0).astype(np.uint8)
MASKS = {
    "1-bit": Image.fromarray(MASK),
    "0 and 1": Image.fromarray(MASK.astype(np.uint8)),
    "16-bit 0 and 1": Image.fromarray(MASK.astype(np.uint16)),
    "rgba": Image.fromarray(WHITE).convert("RGBA"),
    "white on clear": Image.fromarray(np.dstack([np.full_like(RGB, 255), WHITE])),
    "palette": paletted(WHITE),
}


@pytest.mark.parametrize("image", MASKS.values(), ids=MASKS)
def test_a_mask_reads_the_same_in_any_mode(folder, image):
    image.save(folder / "mask.png")
    row = {"question": "?", "answer": POLYGON, "mask": "mask.png"}
    (item,) = read_items(save(folder / "rows.json", [row]))
    np.testing.assert_array_equal(item.mask(), MASK, strict=True)


def cut_short(path):
    Image.fromarray(RGB).save(path)
    path.write_bytes(path.read_bytes()[:50])


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (cut_short, "cannot read the image: .*truncated"),
        (lambda path: path.write_text("version https://git-lfs"), "not an image in any of PNG"),
        (lambda path: Image.fromarray(GREY / np.float32(255)).save(path, "TIFF"), "save it with 8"),
        # These are headers alone, so the refusal must come before any decoding.
        (lambda path: path.write_bytes(b"P5 8001 8000 255 "), "more than the limit of 64,000,000"),
        (lambda path: path.write_bytes(b"P5 99999 99999 255 "), "more than the limit"),
    ],
    ids=["cut short", "lfs pointer", "floats", "just too large", "far too large"],
)
def test_a_bad_picture_is_named_with_its_row(folder, read, write, cause):
    write(folder / "a.png")
    with pytest.raises(ValueError, match=rf"rows\.json, item 1, .*a\.png: {cause}"):
        read("a.png")


def test_frames_have_limits(folder, monkeypatch):
    Image.fromarray(RGB).save(folder / "a.png")
    with pytest.raises(ValueError, match="max_frames must be an integer from 1 to 256"):
        questions(folder, "a.png", max_frames=257)
    monkeypatch.setattr(scene_bench, "MAX_VIDEO_PIXELS", 2 * GREY.size)
    assert len(questions(folder, *["a.png"] * 3, max_frames=2)[0].images) == 2
    with pytest.raises(ValueError, match=r"3 frames of this size .* lower max_frames"):
        questions(folder, *["a.png"] * 3)[0]


@pytest.mark.parametrize(
    "name", ["../a.png", "..\\a.png", "x/../../a.png", "../set2/a.png", "{outside}", "link.png"]
)
def test_a_path_cannot_leave_the_folder(folder, read, name):
    outside = folder.parent / "a.png"
    Image.fromarray(RGB).save(outside)
    (folder.parent / "set2").mkdir()
    shutil.copy(outside, folder.parent / "set2")
    (folder / "link.png").symlink_to(outside)
    with pytest.raises(ValueError, match=r"item 1: .* leaves the dataset's folder"):
        read(name.format(outside=outside))


@pytest.mark.parametrize("name", ["./x/a.png", "x//a.png", "x/../x/a.png", "{inside}", "link.png"])
def test_a_path_may_wander_inside_the_folder(folder, read, name):
    inside = folder / "x" / "a.png"
    inside.parent.mkdir()
    Image.fromarray(RGB).save(inside)
    (folder / "link.png").symlink_to(inside)
    np.testing.assert_array_equal(read(name.format(inside=inside)), RGB)


@pytest.mark.parametrize("dataset", [questions, annotations])
def test_a_hub_download_may_link_to_its_blobs(tmp_path, dataset):
    repository = tmp_path / "datasets--owner--name"
    snapshot, blob = repository / "snapshots" / "main", repository / "blobs" / "0123"
    snapshot.mkdir(parents=True)
    blob.parent.mkdir()
    Image.fromarray(RGB).save(blob, "PNG")
    (snapshot / "a.png").symlink_to("../../blobs/0123")
    np.testing.assert_array_equal(dataset(snapshot, "a.png")[0].images[0], RGB)
