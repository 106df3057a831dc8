"""Chores that move one belonging, picked out from among others."""

from collections.abc import Sequence

from groundgym.household.home import stations, things
from groundgym.household.home.rooms import Home, Station, one_of, shuffled
from groundgym.household.home.stations import Receptacle
from groundgym.household.home.things import Thing
from groundgym.household.tasks.transfer import Chore, Transfer


def _one_among_others(home: Home, at: Station, kinds: tuple[str, ...]) -> list[Thing]:
    """The thing that is asked for, and then one or two that could as well have been."""
    rng = home.rng
    shown = things.scatter(home, at, rng.permutation(kinds).tolist()[: rng.integers(2, 4)])
    return shuffled(rng, shown)


def to_table(
    thing: Thing, source: Station, top: Receptacle, unwanted: Sequence[Thing] = ()
) -> Transfer:
    points = (5, 3) if thing.kind == "book" else (3, 3)
    return Transfer(thing, source, top, points, unwanted=unwanted)


def to_container(
    thing: Thing, source: Station, container: Receptacle, unwanted: Sequence[Thing] = ()
) -> Transfer:
    points = (5, 2, 2) if thing.kind in ("bottle", "power bank") else (3, 2, 2)
    return Transfer(thing, source, container, points, unwanted=unwanted)


def sofa_to_coffee_table(home: Home) -> Chore:
    sofa, table = stations.station(home, "sofa"), stations.station(home, "coffee table")
    thing, *others = _one_among_others(home, sofa, ("book", "remote control", "glasses case"))
    return Chore(
        f"Take the {thing.kind} from the sofa and put it on the coffee table. Leave the rest.",
        [to_table(thing, sofa, stations.top_of(home, table), others)],
    )


def table_to_storage_basket(home: Home) -> Chore:
    table = stations.station(home, "dining table")
    basket = stations.container(home, "basket", stations.station(home, "sideboard"))
    thing, *others = _one_among_others(home, table, ("wallet", "glasses case", "remote control"))
    return Chore(
        f"Take the {thing.kind} from the dining table and put it in the basket on the sideboard. "
        "Leave the rest.",
        [to_container(thing, table, basket, others)],
    )


def pack_object(home: Home) -> Chore:
    place = one_of(home.rng, ("dining table", "coffee table"))
    table = stations.station(home, place)
    tote = stations.container(home, "tote", stations.station(home, "side table"))
    kinds = ("wallet", "glasses case", "notebook", "bottle", "power bank")
    thing, *others = _one_among_others(home, table, kinds)
    return Chore(
        f"Take the {thing.kind} from the {place} and pack it in the tote bag on the side table. "
        "Leave the rest.",
        [to_container(thing, table, tote, others)],
    )
