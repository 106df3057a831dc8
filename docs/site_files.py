"""A MkDocs hook that lays the site out as the repository is, so that one link works in both."""

import os
import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
LINK = re.compile(r"\]\(([^)#:]+)[)#]")


def on_files(files, config):
    """Publish the manual's pages, and every file of the repository that they link to."""
    for file in [file for file in files if file.src_dir == config.docs_dir and not file.is_css()]:
        files.remove(file)
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    linked = [
        Path(os.path.normpath(page.parent / target))
        for page in pages
        for target in LINK.findall(page.read_text(encoding="utf-8"))
    ]
    for path in sorted(filter(Path.is_file, {*pages, *linked})):
        name = path.relative_to(ROOT).as_posix()
        files.append(File(name, str(ROOT), config.site_dir, config.use_directory_urls))
    return files
