"""The three difficulties."""

from collections.abc import Mapping
from dataclasses import dataclass

from groundgym.scenes.samplers import ATTRIBUTES

_ASPECTS = (4 / 3, 4 / 3, 4 / 3, 3 / 2, 16 / 9, 1.0)


@dataclass(frozen=True, kw_only=True)
class Difficulty:
    """What a level changes. Pairs are inclusive ranges."""

    name: str
    objects: tuple[int, int]
    video_objects: tuple[int, int]
    max_objects: int  # For a type that needs more than `objects`.
    max_count: int  # The largest answer to a plain count.
    max_subcount: int  # How many answers a count on one side of something has.
    max_attributes: int  # In the description of a group.
    palette: Mapping[str, tuple[str, ...]]  # The values that each attribute takes.
    overlap: float  # The share of an outline's width that a nearer one may cover.
    margin: float  # A multiple of the ambiguity margins.
    max_height_m: float  # Of an object's underside.
    raised_share: float  # Of objects whose height the type leaves to chance.
    px_per_m: tuple[float, float]  # In the middle of a 320x240 picture.
    pitch_deg: tuple[float, float]  # Unless the type says which suit it.
    fov_y_deg: tuple[float, float]
    max_roll_deg: float
    aspects: tuple[float, ...]  # Of the window, each as likely as the next.
    video_view_m: float  # The width of ground across the middle of a video frame.


DIFFICULTIES = {
    level.name: level
    for level in (
        Difficulty(
            name="easy",
            objects=(4, 6),
            video_objects=(7, 8),
            max_objects=6,
            max_count=4,
            max_subcount=4,
            max_attributes=1,
            palette={**ATTRIBUTES, "size": ("large",), "material": ("rubber",)},
            overlap=0.0,
            margin=2.0,
            max_height_m=0.0,
            raised_share=0.0,
            px_per_m=(36.0, 42.0),
            pitch_deg=(42.0, 58.0),
            fov_y_deg=(45.0, 55.0),
            max_roll_deg=0.0,
            aspects=(4 / 3,),
            video_view_m=5.2,
        ),
        Difficulty(
            name="medium",
            objects=(6, 12),
            video_objects=(14, 16),
            max_objects=16,
            max_count=6,
            max_subcount=6,
            max_attributes=2,
            palette=ATTRIBUTES,
            overlap=0.25,
            margin=1.25,
            max_height_m=2.0,
            raised_share=0.45,
            px_per_m=(31.0, 38.0),
            pitch_deg=(10.0, 80.0),
            fov_y_deg=(35.0, 65.0),
            max_roll_deg=10.0,
            aspects=_ASPECTS,
            video_view_m=5.6,
        ),
        Difficulty(
            name="hard",
            objects=(13, 20),
            video_objects=(17, 18),
            max_objects=30,
            max_count=20,
            max_subcount=6,
            max_attributes=3,
            palette=ATTRIBUTES,
            overlap=0.35,
            margin=1.0,
            max_height_m=2.2,
            raised_share=0.45,
            px_per_m=(27.0, 33.0),
            pitch_deg=(10.0, 80.0),
            fov_y_deg=(35.0, 65.0),
            max_roll_deg=15.0,
            aspects=_ASPECTS,
            video_view_m=6.4,
        ),
    )
}
