"""The three difficulties."""

from collections.abc import Mapping
from dataclasses import dataclass

from groundgym.scenes.samplers import ATTRIBUTES


@dataclass(frozen=True, kw_only=True)
class Difficulty:
    """What a level changes. Pairs are inclusive ranges."""

    name: str
    objects: tuple[int, int]
    video_objects: tuple[int, int]
    max_count: int  # The largest answer to a count.
    max_attributes: int  # In the description of a group.
    palette: Mapping[str, tuple[str, ...]]  # The values that each attribute takes.
    separation: float  # Of outlines in the picture: 1 is no overlap.
    margin: float  # A multiple of the ambiguity margins.
    half_size_m: tuple[float, float]  # The stage's half width and half depth.
    camera_range_m: tuple[float, float]
    camera_height_m: tuple[float, float]
    video_view_m: float  # The width of ground across the middle of a video frame.


DIFFICULTIES = {
    level.name: level
    for level in (
        Difficulty(
            name="easy",
            objects=(4, 6),
            video_objects=(7, 8),
            max_count=4,
            max_attributes=1,
            palette={**ATTRIBUTES, "size": ("large",), "material": ("rubber",)},
            separation=1.0,
            margin=2.0,
            half_size_m=(3.0, 2.5),
            camera_range_m=(3.8, 4.4),
            camera_height_m=(5.0, 5.6),
            video_view_m=5.2,
        ),
        Difficulty(
            name="medium",
            objects=(6, 12),
            video_objects=(9, 12),
            max_count=6,
            max_attributes=2,
            palette=ATTRIBUTES,
            separation=0.65,
            margin=1.25,
            half_size_m=(3.3, 3.0),
            camera_range_m=(6.0, 7.2),
            camera_height_m=(4.0, 5.5),
            video_view_m=4.8,
        ),
        Difficulty(
            name="hard",
            objects=(13, 20),
            video_objects=(15, 20),
            max_count=9,
            max_attributes=3,
            palette=ATTRIBUTES,
            separation=0.55,
            margin=1.0,
            half_size_m=(4.2, 3.7),
            camera_range_m=(7.5, 8.8),
            camera_height_m=(4.0, 6.0),
            video_view_m=5.6,
        ),
    )
}
