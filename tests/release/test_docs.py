"""The manual: it builds as a site, its code runs as printed, and the names in it exist."""

import pkgutil
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from groundgym.cli import _COMMANDS, main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
# A block that needs a server or a download has `<!-- not run: the reason -->` on the line above.
BLOCK = re.compile(r"^(<!-- not run: .+ -->\n)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
DOCKERS_OPTIONS = {"--build", "--exit-code-from", "--no-deps", "--no-healthcheck", "--rm"}
OTHER_PROGRAMS_OPTIONS = {*DOCKERS_OPTIONS, "--include", "--logdir", "--photos", "--prepare-native"}
ENTRY_POINT_GROUPS = {"groundgym.questions", "groundgym.household_tasks"}


def snippets(page):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (kind, code) for skipped, kind, code in found if kind in ("python", "sh") and not skipped
    ]


def mentions(pattern):
    return {
        name for page in PAGES for name in re.findall(pattern, page.read_text(encoding="utf-8"))
    }


@pytest.mark.parametrize("page", list(filter(snippets, PAGES)), ids=lambda page: page.stem)
def test_a_pages_code_runs_from_top_to_bottom(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("configs").symlink_to(ROOT / "configs")
    names = {}
    for kind, code in snippets(page):
        if kind == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in code.replace("\\\n", "").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            assert program == "groundgym"
            assert main(arguments) == 0, line


def test_the_site_builds_without_a_warning(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert 'id="groundgym.rewards.score"' in (tmp_path / "docs/api.html").read_text("utf-8")
    assert (tmp_path / "examples/rl_loop.py").is_file()


def test_every_option_is_some_commands(capsys):
    for command in _COMMANDS:
        with pytest.raises(SystemExit):
            main([command, "--help"])
    option = r"(?<![\w-])--[a-z][a-z-]++(?![\w.]*=)"  # LeRobot's are written with "=".
    known = set(re.findall(option, capsys.readouterr().out))
    assert mentions(option) - known - OTHER_PROGRAMS_OPTIONS == set()


def test_every_dotted_name_exists():
    names = mentions(r"(?:`|::: )(groundgym(?:\.\w+)+)")
    assert "groundgym.rewards" in names
    for name in names - ENTRY_POINT_GROUPS:
        pkgutil.resolve_name(name)


def test_every_source_path_in_the_guide_for_contributors_exists():
    paths = re.findall(r"`(\w+/[\w/.]*)`", (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8"))
    assert paths
    assert [
        p for p in paths if not ((ROOT / p).exists() or (ROOT / "groundgym" / p).exists())
    ] == []


def test_every_picture_is_on_a_page():
    assert mentions(r"images/([\w.]+)\)") == {path.name for path in ROOT.glob("docs/images/*")}
