"""The example plugin, installed into a fresh environment, and packages that are broken."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
import yaml
from PIL import Image

from groundgym.envs import ProblemGenerator

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "plugin"
SMALL = "--width 160 --height 120"


def run(python, folder, *arguments, status=0):
    # From `folder`, `python -m` and `-c` also find the packages that a test puts there.
    environment = {**os.environ, "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(
        [python, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The Python of an environment that has the plugin, and borrows every other package."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (site / "borrowed.pth").write_text(f"{ROOT}\n{sysconfig.get_path('purelib')}\n")
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    run(folder / "bin/python", folder, "-m", "pip", "install", *offline, EXAMPLE)
    assert (site / "groundgym_example").is_dir()
    return folder / "bin/python"


@pytest.fixture
def python(installed, tmp_path):
    return lambda *arguments, **more: run(installed, tmp_path, *arguments, **more)


@pytest.fixture
def groundgym(python):
    return lambda command, **more: python("-m", "groundgym", *command.split(), **more)


def test_each_file_is_short_and_its_own_tests_pass(python):
    assert all(len(path.read_text().splitlines()) < 80 for path in EXAMPLE.rglob("*.py"))
    done = python("-m", "pytest", "-p", "no:cacheprovider", EXAMPLE / "tests")
    assert "2 passed" in done.stdout


def test_importing_groundgym_registers_the_ids_and_loads_nothing_heavy(python):
    script = """
import sys, gymnasium as gym, groundgym
assert {"SpatialNearer-v0", "Household-put_away_remote-v0"} <= set(gym.registry)
assert not {"jax", "mujoco", "grpc", "torch", "groundgym_example"} & set(sys.modules)
"""
    assert not python("-c", script).stderr


@pytest.mark.parametrize("module", ["nearer", "put_away_remote"])
def test_the_plugin_can_be_imported_before_groundgym(python, module):
    script = f"import groundgym_example.{module}, groundgym.cli; groundgym.cli.main(['list'])"
    done = python("-c", script)
    assert not done.stderr
    assert re.search(r"SpatialNearer-v0 +choice +which", done.stdout)
    assert re.search(r"Household-put_away_remote-v0 +robot", done.stdout)


def test_it_is_made_alone_and_in_a_mix_but_joins_no_default(python):
    script = """
import gymnasium as gym, groundgym
from groundgym.training.robot import RolloutSettings
env = gym.make("SpatialNearer-v0", width=160, height=120)
env.reset(seed=0)
assert env.step(env.unwrapped.problem.answer)[1] == 1
mix = gym.make("SpatialMix-v0", tasks=["count", "nearer"], width=160, height=120)
assert {mix.reset(seed=seed)[1]["task"] for seed in range(8)} == {"count", "nearer"}
trials = RolloutSettings(policy="expert", out="x", suite="all", episodes=[1]).trials()
assert len(trials) == 49
print(*map(groundgym.envs.ProblemGenerator().task_of, range(50)))
"""
    assert python("-c", script).stdout.split() == [*map(ProblemGenerator().task_of, range(50))]


@pytest.fixture(scope="module")
def outputs(installed, tmp_path_factory):
    """The folder in which every command has run, in one process, which compiles just once."""
    folder = tmp_path_factory.mktemp("outputs")
    config = yaml.safe_load((ROOT / "configs/ppo-count.yaml").read_text())
    config |= {"total_steps": 32, "num_envs": 8, "test_per_type": 8}
    config["problems"]["tasks"], config["trainer"]["batch_size"] = "nearer", 32
    (folder / "ppo.yaml").write_text(yaml.safe_dump(config))
    commands = [
        *re.findall(r"^groundgym (.*)", (ROOT / "docs/extending.md").read_text(), re.MULTILINE),
        f"audit SpatialNearer-v0 -n 200 --json {SMALL}",
        f"generate --out staged --types nearer --num-scenes 4 --staged --workers 2 {SMALL}",
        f"generate --out shared --types nearer --num-scenes 4 --video-frames 0 {SMALL}",
        f"eval nearer --per-type 16 --workers 2 --out a.jsonl {SMALL}",
        "rollout put_away_remote --policy expert --episodes 1,2 --workers 2 --out two",
        "train ppo.yaml --out ppo",
    ]
    script = f"from groundgym.cli import main\nfor c in {commands}: assert main(c.split()) == 0, c"
    (folder / "printed.txt").write_text(run(installed, folder, "-c", script).stdout)
    return folder


def test_show_and_rollout_as_the_page_on_adding_a_task_has_them(outputs):
    with Image.open(outputs / "nearer.png") as sheet:
        assert sheet.width > 320
    result = json.loads((outputs / "runs/remote/put_away_remote/seed-0.json").read_text())
    assert (result["is_success"], result["revision"]) == (True, 1)
    assert {"grasp_remote_control", "place_remote_control"} <= {s["name"] for s in result["stages"]}


def test_audit(outputs):
    found = json.loads(re.search(r'\{"task": "nearer".*', (outputs / "printed.txt").read_text())[0])
    assert max(found["constant_score"], found["learner_score"]) < 0.62
    assert list(found["left_out"]) == ["anchor"]
    assert found["plane"] > 0.7  # The example does nothing to make depth matter.


@pytest.mark.parametrize("recipe", ["staged", "shared"])
def test_generate(outputs, recipe):
    rows = read_lines(outputs / recipe / "questions.jsonl")
    assert len(rows) >= 4
    assert {(row["type"], row["revision"]) for row in rows} == {("nearer", 1)}


def test_eval_in_workers(outputs):
    assert [row["type"] for row in read_lines(outputs / "a.jsonl")] == ["nearer"] * 16
    assert json.loads((outputs / "a.summary.json").read_text())["nearer"]["blind"] == 0.5


def test_rollout_in_workers(outputs):
    results = [json.loads(p.read_text()) for p in (outputs / "two/put_away_remote").glob("*.json")]
    assert [result["is_success"] for result in results] == [True, True]


def test_train(outputs):
    outcome = json.loads((outputs / "ppo/results.json").read_text())
    assert outcome["tests"]["after"]["nearer/easy"]["n"] == 8


def add_package(folder, name, *, questions=(), household=()):
    about = folder / f"{name}-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    lines = ["[groundgym.questions]", *questions, "[groundgym.household_tasks]", *household]
    (about / "entry_points.txt").write_text("\n".join(lines))


NEARER = "groundgym_example.nearer:Nearer"
REMOTE = "groundgym_example.put_away_remote:PUT_AWAY_REMOTE"
FAULTS = {
    "absent": "is broken: ModuleNotFoundError: No module named 'nowhere'",
    "quits": "is broken: SystemExit: no licence",
    "misnamed": "is broken: ValueError: its name is 'nearer'",
    "number": "is broken: TypeError: its entry point must name a question type",
    "function": "is broken: TypeError: its entry point must name a groundgym.household.TaskType",
    "count": "is left out: it clashes with groundgym's own count",
    "mix": "is left out: it clashes with groundgym's own mix",
    "hangcap": "is left out: it clashes with groundgym's own hang_cap",
    "coffee01": "is left out: it clashes with groundgym's own coffee01",
    "../up": "is left out: its name must be in lower_snake_case",
    "nearer": "and the plugin 'nearer' of the package groundgym-example clash",
}


@pytest.fixture
def faulty(tmp_path):
    (tmp_path / "quitter.py").write_text("raise SystemExit('no licence')")
    questions = ["absent = nowhere:Question", "quits = quitter:Question", "number = math:pi"]
    questions += [f"{name} = {NEARER}" for name in ("misnamed", "count", "mix", "nearer")]
    household = [f"{name} = {REMOTE}" for name in ("hangcap", "coffee01", "../up")]
    add_package(
        tmp_path, "faulty", questions=questions, household=[*household, "function = math:sin"]
    )


@pytest.mark.usefixtures("faulty")
def test_list_names_each_fault_and_its_package_and_keeps_the_other_ids(groundgym):
    done = groundgym("list")
    assert len(done.stderr.splitlines()) == len(FAULTS)
    for name, fault in FAULTS.items():
        assert f"the plugin {name!r} of the package faulty {fault}" in done.stderr
    ids = [line.split()[0] for line in done.stdout.splitlines()]
    own = run(sys.executable, ROOT, "-m", "groundgym", "list").stdout.splitlines()
    assert set(ids) == {"Household-put_away_remote-v0", *(line.split()[0] for line in own)}


@pytest.mark.usefixtures("faulty")
@pytest.mark.parametrize(
    "command", ["show absent", "eval nearer", "rollout function --policy expert --out run"]
)
def test_using_a_broken_plugin_is_an_error_that_names_its_package(groundgym, tmp_path, command):
    verb, name, *_ = command.split()
    last = groundgym(command, status=1).stderr.splitlines()[-1]
    assert last.startswith(f"groundgym {verb}: error: the plugin {name!r} of the package faulty")
    assert not (tmp_path / "run").exists()


@pytest.mark.usefixtures("faulty")
def test_our_own_tasks_run_beside_broken_plugins(python, tmp_path):
    script = f"""
import gymnasium as gym, groundgym.cli
assert groundgym.cli.main("generate --out data --num-scenes 1 --types count {SMALL}".split()) == 0
with gym.make("Household-coffee01-v0", cameras=()) as env:
    assert "coffee" in env.reset()[0]["instruction"]
"""
    python("-c", script)
    assert {row["type"] for row in read_lines(tmp_path / "data/questions.jsonl")} == {"count"}


def test_a_household_plugins_revision_reaches_the_worker_and_the_info(python, tmp_path):
    source = (EXAMPLE / "groundgym_example/put_away_remote.py").read_text()
    (tmp_path / "revised.py").write_text(source.replace("revision=1", "revision=7"))
    add_package(tmp_path, "revised", household=["again = revised:PUT_AWAY_REMOTE"])
    script = """
import gymnasium as gym
with gym.make("groundgym:Household-again-v0", cameras=()) as env:
    print(env.reset(seed=0)[1]["revision"])
"""
    assert python("-c", script).stdout == "7\n"
