import platform

import pytest

from groundgym.cli import main
from groundgym.sim_bridge.isaac.config import SPECIAL_TASKS, load_config


@pytest.fixture
def missing(capsys, monkeypatch):
    """Run `--check`, and give the lines about what is missing."""
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")

    def missing():
        status = main(["worker", "--backend", "isaac", "--check"])
        lines = [line for line in capsys.readouterr().out.splitlines() if "MISSING" in line]
        assert status == bool(lines)
        return lines

    return missing


def test_a_complete_host_passes_and_nothing_starts(missing, tmp_path):
    assert missing() == []
    assert not (tmp_path / "work").exists()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"image": "other"}, "Docker has no image other"),
        ({"gpus": [0, 1]}, "GPU 1: nvidia-smi does not list it"),
        ({"python": "bin/docker"}, "cannot run robotagentbench"),
        ({"runtime": "locks"}, "runtime.json"),
        ({"release": "gone.json"}, "the saved episodes"),
        ({"lock_root": "gone"}, "GPU locks"),
        ({"commands": {"wipe_table": ["gone"]}}, "no program gone"),
    ],
)
def test_each_lack_is_named(missing, host, change, words):
    host.configure(**change)
    (line,) = missing()
    assert words in line


@pytest.mark.parametrize("use", ["33, 0", "0, 1"])
def test_a_gpu_that_is_in_use_is_named(missing, monkeypatch, use):
    monkeypatch.setenv("DOUBLE_GPU_USE", use)
    (line,) = missing()
    assert "GPU 0: it is in use" in line


@pytest.mark.parametrize("receipt", ["{}", '{"version": 2}', "[", ""])
def test_saved_episodes_of_no_known_version_are_named(missing, tmp_path, receipt):
    (tmp_path / "installation.json").write_text(receipt)
    (line,) = missing()
    assert "installation.json" in line


def test_a_bare_host_gets_the_whole_list(missing, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "locks"))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    monkeypatch.delenv("OMNI_KIT_ACCEPT_EULA")
    monkeypatch.delenv("GROUNDGYM_ISAAC_CONFIG")
    needs = ["licence", "no program docker", "cannot use Docker", "--isaac-config", "nvidia-smi"]
    for line, words in zip(missing(), needs, strict=True):
        assert words in line


@pytest.mark.parametrize("answer", ["", "no"])
def test_the_licence_is_never_accepted_for_the_user(monkeypatch, capsys, answer):
    monkeypatch.setenv("OMNI_KIT_ACCEPT_EULA", answer)
    assert main(["worker", "--backend", "isaac", "--address", "127.0.0.1:0"]) == 1
    assert "if you have read and accept it, set OMNI_KIT_ACCEPT_EULA" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format_version": 2}, "version must be"),
        ({"runtim": "x"}, "unknown key runtim: did you mean runtime"),
        ({"release": None}, "release must be text"),
        ({"gpus": "0,1"}, "gpus: each item must be an integer"),
        ({"gpus": [1, 1]}, "none twice"),
        ({"commands": ["x"]}, "commands must be a mapping"),
        ({"commands": {"fold": ["x"]}}, "not 'fold'"),
        ({"commands": {"wipe_table": "run {task}"}}, "expected a list"),
        ({"commands": {"wipe_table": ["run", {"task": None}]}}, "with quotes around"),
    ],
)
def test_a_bad_configuration_names_the_file_and_the_cause(host, change, words):
    host.configure(**change)
    with pytest.raises(ValueError, match=rf"isaac.yaml, line \d+: .*{words}"):
        load_config(None)


def test_twelve_tasks_need_a_special_launcher():
    assert len(set(SPECIAL_TASKS)) == 3 + 5 + 4
