"""What `eval --report` draws and lists."""

import base64
import html
import io
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from groundgym.cli import main
from groundgym.rewards import Reply
from tests.cli.test_eval import run
from tests.openai_server import serving
from tests.robospatial_data import write_folder

POINTING = "RoboSpatialHome-v0 --data data --report a.html"


@pytest.fixture(autouse=True)
def _beside_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    first, *_ = write_folder(tmp_path / "data")
    Image.new("RGB", (400, 300), "grey").save(Path("data", first["img"]))


def page():
    return Path("a.html").read_text()


@pytest.mark.parametrize(
    ("convention", "reply"),
    [
        ("unit", "[(0.1, 0.9), (1.5, 0.5)]"),
        ("pixel", "[(40, 270), (600, 150)]"),
        ("gemini", '[{"point": [900, 100]}, {"point": [500, 1500]}]'),
    ],
)
def test_the_mask_and_the_points_are_drawn_in_place(convention, reply):
    assert run(f"{POINTING} --limit 1 --option convention={convention}", reply) == 0
    (data,) = re.findall(r'base64,([^"]+)', page())
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(data))), int)
    greenness = pixels[..., 1] - pixels[..., 0]
    rows, columns = np.nonzero(greenness > 40)
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == pytest.approx(
        [75, 150, 200, 300], abs=3
    )
    assert np.argwhere(greenness < -100).mean(axis=0) == pytest.approx([270, 40], abs=1.5)
    assert "Outside the picture: 1." in page()


def test_a_truncated_reply_is_listed_as_such_whatever_was_read():
    replies = ["no", Reply("<answer>no</answer> as", truncated=True), Reply("I", truncated=True)]
    assert run(f"{POINTING} --types configuration --by answer", *replies, "Hm") == 0
    assert re.findall(r'data-outcome="([\w ]+)" data-by0="(\w+)"', page()) == [
        ("wrong", "yes"),
        ("correct truncated", "no"),
        ("unreadable truncated", "no"),
        ("unreadable", "yes"),
    ]
    options = re.findall(r">(\w+ \(\d\))</option>", page())
    assert options[1:5] == ["correct (1)", "truncated (2)", "unreadable (2)", "wrong (1)"]


def test_settings_are_listed_and_secrets_are_not(monkeypatch):
    body = {"reasoning_effort": "low", "top_k": 5, "api_key": 4242424242, "x": [{"y": "hush-body"}]}
    flags = ["--model", "openai:test", "--system", "<b>Hi", "--extra-body", json.dumps(body)]
    with serving(monkeypatch) as server:
        server.script = "yes quote"
        monkeypatch.setenv("OPENAI_API_KEY", "hush-environment")
        assert main(["eval", *POINTING.split(), "--limit", "2", *flags]) == 1
    pairs = re.findall("<dt>(.*?)</dt><dd>([^<]*)</dd>", page())
    shown = {name: html.unescape(text) for name, text in pairs}
    expected = {"model": "openai:test", "served_as": "test-1", "system": "<b>Hi", "limit": "2"}
    assert expected.items() <= shown.items()
    hidden = {"api_key": "(hidden)", "x": [{"y": "(hidden)"}]}
    assert json.loads(shown["extra_body"]) == body | hidden
    assert "bad key: Bearer (hidden)" in page()
    assert not re.search(r"hush-|4242424242|127\.0\.0\.1", page())
