"""Chores that put several things away, each by the rules of its short task."""

from groundgym.household.home import stations, things
from groundgym.household.home.rooms import Home, one_of, shuffled
from groundgym.household.tasks.transfer import Chore
from groundgym.household.tasks.transfers.belongings import to_container, to_table
from groundgym.household.tasks.transfers.clear_table_trash import clear_table_trash
from groundgym.household.tasks.transfers.hang_cap import hang_cap

_BYSTANDERS = ("remote control", "power bank")  # Neither can be taken for what is asked for.


def _basket(home: Home) -> stations.Receptacle:
    return stations.container(home, "basket", stations.station(home, "sideboard"))


def tidy_sofa(home: Home) -> Chore:
    hanging = hang_cap(home, beside=_BYSTANDERS)
    sofa = stations.station(home, "sofa")
    book, wallet = things.scatter(home, sofa, ["book", "wallet"])
    top = stations.top_of(home, stations.station(home, "coffee table", near=sofa.edge))
    return Chore(
        "Tidy the sofa, in any order: put the book on the coffee table and the wallet in the "
        "basket on the sideboard, and hang the cap on a peg of the rack. Leave the rest.",
        [
            to_table(book, sofa, top, [wallet]),
            to_container(wallet, sofa, _basket(home), [book]),
            *hanging.transfers,
        ],
    )


def tidy_table(home: Home) -> Chore:
    waste = clear_table_trash(home, beside=_BYSTANDERS)
    table = stations.station(home, "dining table")
    (wallet,) = things.scatter(home, table, ["wallet"])
    rubbish = [transfer.thing for transfer in waste.transfers]
    return Chore(
        f"Put the wallet in the basket on the sideboard. {waste.instruction} Any order will do.",
        [*waste.transfers, to_container(wallet, table, _basket(home), rubbish)],
    )


def pack_and_store(home: Home) -> Chore:
    rng = home.rng
    place = one_of(rng, ("sofa", "dining table", "coffee table"))
    source = stations.station(home, place)
    kinds = rng.permutation(["wallet", "glasses case", "remote control", "notebook"]).tolist()
    packed, stored, other = shuffled(rng, things.scatter(home, source, kinds[:3]))
    tote = stations.container(home, "tote", stations.station(home, "side table"))
    return Chore(
        f"From the {place}, in any order, pack the {packed.kind} in the tote bag on the side table "
        f"and put the {stored.kind} in the basket on the sideboard. Leave the rest.",
        [
            to_container(packed, source, tote, [other]),
            to_container(stored, source, _basket(home), [other]),
        ],
    )
