import json
from pathlib import Path

import pytest
import stable_baselines3
import yaml

from groundgym.cli import main
from groundgym.envs import QUESTION_TYPES
from groundgym.training import runs
from groundgym.training.ppo import run as ppo

CONFIGS = Path(__file__).parents[2] / "configs"
GRPO, PPO = CONFIGS / "grpo-count-cpu.yaml", CONFIGS / "ppo-count.yaml"
SFT = CONFIGS / "sft-spatial-cpu.yaml"
EXPLORE = CONFIGS / "grpo-explore-cpu.yaml"
QWEN = CONFIGS / "grpo-qwen2.5-vl-3b.yaml"


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.name)
def test_the_shipped_configs_are_valid(path, tmp_path):
    assert main(["train", str(path), "--check", "--out", str(tmp_path / "run")]) == 0
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (QWEN, "curriculum:", "curiculum:", "unknown key curiculum: did you mean curriculum?"),
        (GRPO, "learning_rate", "learnig_rate", "did you mean trainer.learning_rate?"),
        (GRPO, "learning_rate", "lr", "did you mean trainer.learning_rate?"),
        (GRPO, "test_per_type", "max_steps", "did you mean trainer.max_steps?"),
        (GRPO, "lora_alpha", "alpha", "did you mean lora.lora_alpha?"),
        (GRPO, "  tasks", "  task", "did you mean problems.tasks?"),
        (QWEN, "window", "zzz", "the keys here are start, promote_at, window"),
        (GRPO, "\nmodel:", "\n#", "the key model is missing"),
        (GRPO, "max_steps", "#", "the key trainer.max_steps is missing"),
        (GRPO, "save_steps", "seed", "trainer.seed: set by the run itself"),
        (GRPO, "save_steps: 10", "bf16: maybe", "trainer.bf16 must be true or false"),
        (GRPO, "5e-4", "fast", "trainer.learning_rate must be a number"),
        (GRPO, "tasks: count", "tasks: counting", "task must be one of 'count'"),
        (QWEN, "start: easy", "start: hard", "harder than"),
        (GRPO, "num_generations: 8", "num_generations: 5", "divisible"),
        (GRPO, "algorithm: grpo", "algorithm: dpo", "'ppo', 'robot_ppo' or 'sft', not 'dpo'"),
        (GRPO, "algorithm", "format_version: 3\nalgorithm", "format_version must be"),
        (GRPO, "r: 8", "r: yes", "lora.r must be a whole number, not True"),
        (GRPO, "5e-4", "yes", "trainer.learning_rate must be a number"),
        (GRPO, '- ""', "- [a]", "each item of baseline_suffixes must be text, not ['a']"),
        (QWEN, "  count: 2", "  count: two", "problems.tasks.count must be a number, not 'two'"),
        (GRPO, "tasks: count", "tasks:", "tasks must be text or a list or a mapping, not None"),
        (QWEN, "0.6", "6", "curriculum.promote_at must be less than or equal to 1, not 6"),
        (QWEN, "window: 20", "floor: 0", "curriculum.floor must be greater than 0, not 0"),
        (EXPLORE, "env: SpatialExplore", "env: Explore", "env must be 'SpatialExplore-v0'"),
        (EXPLORE, "[count,", "[relation,", "task must be one of"),
        (EXPLORE, "test_per_type", "format_weight", "format_weight has no effect on"),
        (EXPLORE, "save_steps: 10", "use_vllm: true", "use_vllm cannot play episodes"),
        (SFT, "save_steps", "max_length", "trainer.max_length: set by the run itself"),
        (SFT, "test_per_type", "format_weight", "format_weight"),
        (PPO, "runs/ppo-count", "''", "output_dir must have at least 1"),
        (PPO, "test_per_type", "7", "unknown key 7: the keys here are"),
        (PPO, "ent_coef", "entropy_coef", "did you mean trainer.ent_coef?"),
        (PPO, "batch_size", "batch_size: 1 #", "must be greater than 1"),
        (PPO, "width: 64", "options: {split: test}", "never trains on test problems"),
        (PPO, "width: 64", "options: {source: out/test-set}", "an option must be one of"),
        (PPO, "width: 64", "width: wide", "problems.width must be a whole number"),
    ],
)
def test_a_bad_config_gets_one_line_that_names_the_key(tmp_path, capsys, path, old, new, message):
    config = tmp_path / "config.yaml"
    config.write_text(path.read_text().replace(old, new))
    assert main(["train", str(config), "--check"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert str(config) in line
    assert message in line


@pytest.mark.parametrize(
    ("old", "new", "at"),
    [
        ("ent_coef", "entropy_coef", "  entropy_coef"),
        ("width: 64", "width: wide", "  width"),
        ("num_envs: 64", "seed: -1", "seed"),
        ("num_envs: 64", "num_envs: 0", "num_envs"),
        ("tasks: count", "tasks: counting", "problems"),
        ("batch_size", "batch_size: 1 #", "trainer"),
        ("  gamma", "\tgamma", "\tgamma"),
        ("num_envs: 64", "num_envs: 64\nnum_envs: 32", "num_envs: 32"),
    ],
)
def test_an_error_gives_its_line(tmp_path, capsys, old, new, at):
    config, text = tmp_path / "config.yaml", PPO.read_text().replace(old, new)
    config.write_text(text)
    assert main(["train", str(config), "--check"]) == 1
    number = 1 + [line.startswith(at) for line in text.splitlines()].index(True)
    assert f"{config}, line {number}: " in capsys.readouterr().err


@pytest.mark.parametrize(("written", "folder"), [("2026", "2026"), (r"runs\a", "runs/a")])
def test_a_config_saved_on_windows_with_loose_types_reads_the_same(
    tmp_path, monkeypatch, written, folder
):
    text = PPO.read_text().replace("runs/ppo-count", written).replace("width: 64", "width: '64'")
    config, read = tmp_path / "config.yaml", []
    config.write_text(text.replace("n_steps: 4", "n_steps: 4.0"), "utf-8-sig", newline="\r\n")
    config.write_bytes(config.read_bytes().replace(b"\r\n", b"\r\n \r\n"))
    monkeypatch.setattr(ppo, "train", lambda config, resume: read.append(config))
    assert main(["train", str(config)]) == main(["train", str(PPO), "--out", folder]) == 0
    assert repr(read[0]) == repr(read[1])


def test_a_library_gets_what_it_takes_as_it_was_written(tmp_path):
    lora = {"lora_alpha": 0.5, "init_lora_weights": "pissa_niter_4", "loftq_config": {}}
    values = yaml.safe_load(GRPO.read_text()) | {"lora": lora}
    values["trainer"] |= {"optim": "sgd", "warmup_steps": 1}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(values))
    config = runs.load_config(tmp_path / "config.yaml")
    assert config.lora == lora
    expected = values["trainer"] | {"learning_rate": 5e-4}
    assert repr(sorted(config.trainer.items())) == repr(sorted(expected.items()))


def nested(first, pattern, levels):
    """Each level names the one before it."""
    return (
        f"[&a0 {first}"
        + "".join(f", &a{n + 1} " + pattern.replace("A", f"*a{n}") for n in range(levels))
        + "]"
    )


@pytest.mark.parametrize("place", ["num_envs: 64", "  vf_coef: 0.1", "  device: cpu"])
@pytest.mark.parametrize(
    "value",
    [
        nested("[x, x]", "[A, A, A, A, A, A, A, A, A]", 6),
        nested("[x, x]", "[A, A, A, A, A, A, A, A, A]", 3),
        nested("{x: 1}", "{<<: [A, A, A, A, A, A, A, A, A]}", 6),
        nested("x" * 5000, "[A, A, A]", 6),
        nested("[x]", "[A]", 2000),
        "&itself [*itself]",
    ],
    ids=["wide", "less-wide", "merged", "long-text", "deep", "endless"],
)
def test_nested_aliases_get_a_short_error(tmp_path, capsys, place, value):
    config, text = tmp_path / "config.yaml", PPO.read_text() + "  device: cpu\n"
    config.write_text(text.replace(place, f"{place.partition(':')[0]}: {value}"))
    assert main(["train", str(config), "--check"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert len(line.replace(str(config), "")) < 900
    assert "aliases written out" in line or "&a4" not in value  # Refused before it is built.


def small_ppo(folder):
    config = folder / "config.yaml"
    small = {"total_steps": 128, "save_steps": 64, "num_envs": 4, "test_per_type": 20}
    values = yaml.safe_load(PPO.read_text()) | small
    values["trainer"] |= {"n_steps": 16, "batch_size": 32}
    config.write_text(yaml.safe_dump(values))
    return ["train", str(config), "--out", str(folder / "run")]


def test_a_folder_takes_one_run_at_a_time_and_one_revision(tmp_path, capsys, monkeypatch):
    command, second = [*small_ppo(tmp_path), "--resume"], []

    def interrupted(*_, **__):
        if not second:
            second.append(None)
            second.append(main(command))
        raise KeyboardInterrupt

    monkeypatch.setattr(stable_baselines3.PPO, "learn", interrupted)
    assert (main(command), second[1]) == (130, 1)
    assert "another run is writing to" in capsys.readouterr().err
    revision = QUESTION_TYPES["count"].revision
    monkeypatch.setattr(QUESTION_TYPES["count"], "revision", revision + 1)
    assert main(command) == 1
    assert f"revisions.count {revision}, not {revision + 1}" in capsys.readouterr().err


def test_training_is_a_library_call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = runs.train(small_ppo(tmp_path)[1])
    saved = json.loads(Path("runs/ppo-count/results.json").read_text())
    assert outcome["gains"] == saved["gains"]


def test_ppo_trains_is_killed_resumes_and_reports(tmp_path, capsys, monkeypatch):
    command, out = small_ppo(tmp_path), tmp_path / "run"
    learn, starts = stable_baselines3.PPO.learn, []

    def dying_once(model, *args, **kwargs):
        starts.append(model.num_timesteps)
        if len(starts) == 2:
            raise KeyboardInterrupt
        return learn(model, *args, **kwargs)

    monkeypatch.setattr(stable_baselines3.PPO, "learn", dying_once)
    assert main(command) == 130
    halfway = stable_baselines3.PPO.load(out / "model.zip").policy.parameters_to_vector()
    assert main(command) == 1
    assert main([*command, "--resume"]) == 0
    assert starts == [0, 64, 64]
    assert (
        stable_baselines3.PPO.load(out / "model.zip").policy.parameters_to_vector() != halfway
    ).any()
    assert "paired p" in capsys.readouterr().out
    outcome = json.loads((out / "results.json").read_text())
    row = outcome["tests"]["after"]["count/easy"]
    assert (row["n"], row["blind"], row["unreadable"]) == (20, 0.2, 0)
    assert 0 < outcome["time"]["environment_cpu_s"] < outcome["time"]["cpu_s"]
    assert list(out.rglob("events.out.*"))
