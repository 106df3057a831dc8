"""Datasets for other tools, with a file for each format."""

from groundgym.export.formats import FORMATS, export

__all__ = ["FORMATS", "export"]
