"""Move the remote control from the sofa to the side table, and leave the book."""

from functools import partial

from groundgym.household import Chore, ErrandTask, Home, TaskType, Transfer, stations, things


def stage(home: Home) -> Chore:
    sofa, table = stations.station(home, "sofa"), stations.station(home, "side table")
    remote, book = things.scatter(home, sofa, ["remote control", "book"])
    return Chore(
        "Put the remote control on the side table. Leave the book.",
        # 2 points for the grasp, and 3 while it rests on the table without the book.
        [Transfer(remote, sofa, stations.top_of(home, table), (2, 3), unwanted=[book])],
    )


PUT_AWAY_REMOTE = TaskType(draw=partial(ErrandTask, stage), revision=1)
