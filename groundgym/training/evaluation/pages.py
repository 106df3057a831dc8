"""What the HTML pages share. Each is one file that loads nothing else."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from groundgym._files import written_whole
from groundgym.training.evaluation.results import side_file

_STYLE = """
:root { color-scheme: light dark; --line: #8885; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 1400px; margin: 0 auto; padding: 0 1rem 2rem }
h1 { font-size: 1.3rem; overflow-wrap: anywhere }
.scores { overflow-x: auto; margin-bottom: 1rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid var(--line) }
tr > :first-child { text-align: left; padding-left: 0 }
.total tbody tr:last-child { font-weight: 600 }"""


@dataclass(frozen=True)
class Page:
    """A kind of page, with its own style and script."""

    kind: str
    style: str
    script: str = ""

    @property
    def _opening(self) -> str:
        generator = f'<meta name="generator" content="groundgym {self.kind} 1">'
        return f'<!doctype html>\n<html lang="en">\n{generator}'

    def check_path(self, path: Path, *, results: Iterable[Path], overwrite: bool) -> None:
        """Refuse a path that holds anything but an earlier page of this kind."""
        for file in results:
            taken = file, side_file(file, "run"), side_file(file, "summary")
            if path.resolve() in [each.resolve() for each in taken]:
                raise ValueError(f"the {self.kind} would replace {path}, which holds the results")
        if path.is_dir():
            raise IsADirectoryError(f"{path} is a folder: name a file such as {self.kind}.html")
        if path.exists() and not overwrite:
            with path.open(encoding="utf-8", errors="replace") as page:
                if page.read(len(self._opening)) != self._opening:
                    raise FileExistsError(
                        f"{path} is not a {self.kind}: choose another, or pass --overwrite"
                    )

    def write(self, path: Path, title: str, body: Iterable[str]) -> None:
        """Write the page, whole or not at all. `body` is HTML."""
        # Replies are escaped. The policy is a second guard: it lets only our own script run.
        digest = base64.b64encode(hashlib.sha256(self.script.encode()).digest()).decode()
        policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src "
        policy += f"'sha256-{digest}'"
        with (
            written_whole(path) as scratch,
            scratch.open("w", encoding="utf-8", errors="replace") as page,
        ):
            page.write(f"""{self._opening}
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(title)}</title>
<style>{_STYLE}{self.style}</style>
<h1>{escape(title)}</h1>
""")
            page.writelines(body)
            page.write(f"<script>{self.script}</script>\n</html>\n" if self.script else "</html>\n")


def html_table(lines: Sequence[Iterable[str]], *, has_total: bool) -> str:
    """A table whose first line is its headings. The cells are HTML."""

    def row(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>\n"

    body = "".join(row("td", cells) for cells in lines[1:])
    return (
        f'<div class="scores{" total" if has_total else ""}"><table><thead>{row("th", lines[0])}'
        f"</thead><tbody>{body}</tbody></table></div>\n"
    )
