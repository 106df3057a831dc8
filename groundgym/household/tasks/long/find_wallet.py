"""Find the wallet, which may be shut in a drawer, and pack it in the tote bag."""

from groundgym.household.home import stations, things
from groundgym.household.home.rooms import Home, one_of
from groundgym.household.tasks.appliances.drawers import RetrieveFromDrawer, fill_drawer
from groundgym.household.tasks.appliances.staging import add_drawer_table
from groundgym.household.tasks.errands import Errand, Together
from groundgym.household.tasks.transfer import Chore
from groundgym.household.tasks.transfers.belongings import to_container

_INSTRUCTION = (
    "Find the wallet and pack it in the tote bag on the sideboard. It is on the sofa, on the "
    "dining table or in the coffee table's drawer, which may stay open. Leave the rest."
)


def find_wallet(home: Home) -> Errand:
    """Each of the three places has two things. Only looking tells which has the wallet."""
    rng = home.rng
    sofa, table = stations.station(home, "sofa"), stations.station(home, "dining table")
    add_drawer_table(home)
    kinds = rng.permutation([kind for kind in things.BELONGINGS if kind != "wallet"]).tolist()
    source = one_of(rng, (sofa, table, None))
    kinds.insert(2 * (sofa, table, None).index(source), "wallet")
    in_sight = [*things.scatter(home, sofa, kinds[:2]), *things.scatter(home, table, kinds[2:4])]

    errand: Errand
    if source:
        wallet = in_sight.pop(kinds.index("wallet"))
        others = [*in_sight, *fill_drawer(home, kinds[4:])]
        tote = stations.container(home, "tote", stations.station(home, "sideboard"))
        errand = Chore(_INSTRUCTION, [to_container(wallet, source, tote, others)])
    else:
        errand = RetrieveFromDrawer(home, kinds=kinds[4:], into="tote", unwanted=in_sight)
    search = Together(errand, instruction=_INSTRUCTION)
    sideboard = stations.station(home, "sideboard")
    search.stand = sideboard.stand(sideboard.edge[:2])  # The robot's start gives nothing away.
    return search
