"""Take the cap from the sofa and hang it on either peg of the rack."""

from collections.abc import Sequence

from groundgym.household.home import stations, things
from groundgym.household.home.rooms import Home, Station, one_of
from groundgym.household.tasks.transfer import Chore, Transfer
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import Place, Zone, piece_of
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Predicate
from groundgym.scenes.catalogue import ITEM_COLORS
from groundgym.scenes.catalogue.containers import PEG_TOPS_M
from groundgym.scenes.catalogue.loose import CAP_LINING_M

_PEGS = {f"peg_{n}": Zone(top_m) for n, top_m in enumerate(PEG_TOPS_M)}


def _add_rack(home: Home) -> stations.Receptacle:
    rng = home.rng
    place = home.find_room(0.4, 0.6, off_wall_m=rng.uniform(0.1, 0.4))
    x_m, y_m, z_m = one_of(rng, PEG_TOPS_M)
    zones = {"pegs": Zone((x_m, 0, z_m), (0.1, abs(y_m) + 0.1, 0.12)), **_PEGS}
    color = one_of(rng, ITEM_COLORS["cap rack"])
    home.add(piece_of("cap rack", color, name="rack", place=place, zones=zones))
    front = Station("rack", place.at(0.2, 0), 0.6)
    return stations.Receptacle("rack", "pegs", front, z_m, Place(x_m, y_m, z_m - CAP_LINING_M))


def _hangs(world: World) -> Predicate:
    """A peg is up inside its crown, so lying across a knob or an arm will not do."""
    on_pegs = [is_.inside(world, peg, "crown") for peg in _PEGS]
    return lambda: any(on_peg() for on_peg in on_pegs)


def hang_cap(home: Home, *, beside: Sequence[str] = things.BELONGINGS) -> Chore:
    """One thing of a kind in `beside` lies on the sofa too."""
    sofa, rack = stations.station(home, "sofa"), _add_rack(home)
    cap, *_ = things.scatter(home, sofa, ["cap", one_of(home.rng, beside)])
    return Chore(
        "Take the cap from the sofa and hang it on a peg of the rack.",
        [Transfer(cap, sofa, rack, (5, 2, 2), also=_hangs)],
    )
