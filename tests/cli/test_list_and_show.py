import gymnasium as gym
import pytest
from PIL import Image

from groundgym.cli import main
from groundgym.envs.registration import FRAME_ID

SMALL = ["--width", "160", "--height", "120"]


def test_list_has_every_registered_id(capsys):
    assert main(["list"]) == 0
    listed = {line.split()[0] for line in capsys.readouterr().out.splitlines()}
    ours = {n for n, spec in gym.registry.items() if "groundgym" in str(spec.entry_point)}
    assert listed == ours - {FRAME_ID}  # Which only LeRobot makes.
    assert main(["list", "videocount"]) == 0
    assert capsys.readouterr().out.split()[:2] == ["SpatialVideoCount-v0", "count"]


def test_show_saves_a_sheet_and_does_not_replace_it_unasked(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sheet = tmp_path / "SpatialCount-v0.png"
    assert main(["show", "SpatialCount-v0", "-n", "2", *SMALL]) == 0
    before = sheet.read_bytes()
    assert main(["show", "video_count", "-n", "2", "--out", str(sheet), *SMALL]) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert sheet.read_bytes() == before
    assert main(["show", "video_count", "-n", "2", "--out", str(sheet), "--overwrite", *SMALL]) == 0
    with Image.open(sheet) as image:
        assert image.width > 4 * 320
        assert image.height > 4 * 240


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["SpatialCont-v0"], "did you mean SpatialCount-v0?"),
        (["count", "-n", "0"], "--num-problems"),
        (["count", "--out", "x.txt"], ".png"),
        (["count", "--data", "."], "--data cannot be used"),
        (["count", "--option", "frame"], "NAME=VALUE"),
        (["SpatialSceneBench-v0", "--data", ".", "--split", "test"], "--split cannot be used"),
    ],
)
def test_show_names_a_bad_argument_in_one_line(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["show", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_a_mix_takes_its_tasks_as_a_list(tmp_path, capsys):
    arguments = ["show", "SpatialMix-v0", "-n", "1", "--out", str(tmp_path / "a.png"), *SMALL]
    assert main([*arguments, "--option", "tasks=count,relatoin"]) == 1
    assert "not 'relatoin'" in capsys.readouterr().err
    assert main([*arguments, "--option", "tasks=count,relation"]) == 0
