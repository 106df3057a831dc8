"""Sort the waste on the dining table into two bins, and leave what is not waste."""

from collections.abc import Mapping, Sequence

from groundgym.household.home import stations, things
from groundgym.household.home.rooms import Home, Station, one_of
from groundgym.household.home.stations import Receptacle
from groundgym.household.home.things import Thing
from groundgym.household.tasks.transfer import Chore, Transfer

_FOOD = ("apple core", "banana peel")
_PACKAGING = ("can", "bottle", "paper cup")


def waste_bins(home: Home, table: Station) -> dict[str, Receptacle]:
    return stations.bins(home, {"food_bin": "green", "recycling_bin": "blue"}, near=table.edge)


def to_bin(
    thing: Thing, source: Station, bins: Mapping[str, Receptacle], unwanted: Sequence[Thing] = ()
) -> Transfer:
    target = bins["food_bin" if thing.kind in _FOOD else "recycling_bin"]
    return Transfer(thing, source, target, (5, 3), route_bonus=False, unwanted=unwanted)


def clear_table_trash(
    home: Home, *, kinds: Sequence[str] = (), beside: Sequence[str] = things.BELONGINGS
) -> Chore:
    """The waste is `kinds`, or two or three pieces at random. One of `beside` is to stay."""
    rng, table = home.rng, stations.station(home, "dining table")
    bins = waste_bins(home, table)
    kinds = kinds or rng.permutation(_FOOD + _PACKAGING).tolist()[: rng.integers(2, 4)]
    *waste, belonging = things.scatter(home, table, [*kinds, one_of(rng, beside)])
    return Chore(
        "Clear the waste from the dining table: food scraps go in the green bin, and cans, bottles "
        "and paper cups in the blue one. Leave the rest.",
        [to_bin(thing, table, bins, [belonging]) for thing in waste],
    )
