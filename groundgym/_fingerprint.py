"""Short digests of files and code, by which a resumed run knows that they are the same."""

import ast
import hashlib
import importlib.util
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

_INSTALLED = {Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")}


def files_digest(paths: Iterable[Path]) -> str:
    """A digest of the files' whole contents, which moving them does not change."""
    hasher = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hasher.update(hashlib.file_digest(file, "sha256").digest())
    return hasher.hexdigest()[:16]


def search_working_directory() -> None:
    """Let a user's modules be imported from there, which a console script does not."""
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)


def code_digest(module: str) -> str:
    """A digest of a module's package and of the user's own code that it imports. Nothing is run."""
    search_working_directory()
    top = module.partition(".")[0]
    sources, waiting = {top: _sources(top)}, [top]
    while waiting:
        for file in sources[waiting.pop()]:
            for name in _imports(file):
                if name not in sources and name != "groundgym":
                    sources[name] = _sources(name, skip_installed=True)
                    waiting.append(name)
    return files_digest(file for name in sorted(sources) for file in sources[name])


def _sources(top: str, *, skip_installed: bool = False) -> list[Path]:
    try:
        spec = importlib.util.find_spec(top)
    except ValueError:  # An empty name, or `__main__`.
        return []
    if spec is None:
        return []
    places = spec.submodule_search_locations or ([str(spec.origin)] if spec.has_location else [])
    roots = [Path(place).resolve() for place in places]
    if skip_installed and any(_INSTALLED.intersection(root.parents) for root in roots):
        return []
    return [file for r in roots for file in (sorted(r.rglob("*.py")) if r.is_dir() else [r])]


def _imports(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # Importing it will say so, if it is ever imported.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
