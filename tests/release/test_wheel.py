"""The wheel, without a download. `make release-check` does the real installs."""

import subprocess
import sysconfig
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

import groundgym

ROOT = Path(__file__).parents[2]
ABOUT = f"groundgym-{groundgym.__version__}.dist-info"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("dist"))
    (path,) = WheelBuilder(str(ROOT)).build(directory=folder, versions=["standard"])
    with zipfile.ZipFile(path) as archive:
        yield archive


def test_it_holds_the_whole_package_and_nothing_else(wheel):
    files = (path for path in (ROOT / "groundgym").rglob("*") if path.is_file())
    package = {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"}
    held = {name for name in wheel.namelist() if not name.startswith(f"{ABOUT}/")}
    assert held ^ package == {
        "groundgym_verifiers.py",
        "groundgym/integrations/_verifiers_plugin.py",
    }
    data = {name for name in package if not name.endswith((".py", ".pyi", ".proto", ".typed"))}
    assert data == {"groundgym/envs/questions/tabletop/designs.txt"}
    assert f"{ABOUT}/licenses/LICENSE" in wheel.namelist()
    assert b"groundgym = groundgym.cli:main" in wheel.read(f"{ABOUT}/entry_points.txt")


def needed_by(distribution):
    for requirement in map(Requirement, distribution.requires or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            yield (needed := metadata.distribution(requirement.name))
            yield from needed_by(needed)


def test_it_runs_beside_its_declared_dependencies_alone(wheel, tmp_path):
    venv.create(tmp_path, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(tmp_path)}))
    wheel.extractall(site)
    sources = {
        needed.locate_file(path.parts[0])
        for needed in needed_by(metadata.Distribution.at(site / ABOUT))
        for path in needed.files
        if path.parts[0] not in ("..", "__pycache__")
    }
    for source in sources:
        (site / source.name).symlink_to(source)
    command = [tmp_path / "bin/python", "-I", Path(__file__).with_name("first_steps.py")]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
