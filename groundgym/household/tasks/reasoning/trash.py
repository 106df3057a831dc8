"""Choose a piece of rubbish for the day's collection."""

from groundgym.household.tasks.reasoning.riddles import Topic, Trait

_SCRAPS = {"apple core", "banana peel", "fish bones"}
_FIBRE = {"newspaper", "cardboard box", "paper cup"}
_GLASS = {"wine bottle", "broken jar", "light bulb"}
_METAL = {"can", "food tin"}

TRASH = Topic(
    furniture="coffee table",
    instruction="Everything on the coffee table is rubbish. Which piece will be collected today?",
    kinds=sorted({"battery", "bottle", *_SCRAPS, *_FIBRE, *_GLASS, *_METAL}),
    traits=[
        Trait(
            of=_SCRAPS,
            wanted=[
                "They are collecting kitchen scraps and nothing else.",
                "They take only what was once part of something to eat.",
                "Today's round is for the remains of meals.",
            ],
            unwanted=[
                "They refuse leftovers, which draw flies to the lorry.",
                "Kitchen scraps are not collected until next week.",
                "The remains of meals are refused today.",
            ],
        ),
        Trait(
            of={"newspaper", "cardboard box", *_SCRAPS},
            unclear={"paper cup"},
            wanted=[
                "The load is going to a compost heap.",
                "They take only what would rot away in the ground.",
                "Only what is biodegradable is wanted.",
            ],
            unwanted=[
                "Whatever could be composted has to stay at home.",
                "Nothing that would rot in a heap is taken.",
                "Biodegradable things go on another day.",
            ],
        ),
        Trait(
            of=_FIBRE,
            wanted=[
                "The load is going to a mill to be pulped.",
                "They want only what was manufactured from wood.",
                "Only pulp products are wanted.",
            ],
            unwanted=[
                "The pulp mill is shut, so they refuse whatever would have gone there.",
                "They leave behind anything that was manufactured from wood.",
                "Pulp products go on another day.",
            ],
        ),
        Trait(
            of=_GLASS,
            wanted=[
                "They want only what would shatter on a stone floor.",
                "Only glass is wanted today.",
                "The load is going to a glassworks.",
            ],
            unwanted=[
                "They refuse anything that shatters.",
                "Since a collector was cut, they will not handle glass.",
                "Anything made of glass is refused.",
            ],
        ),
        Trait(
            of=_METAL,
            unclear={"battery", "light bulb"},
            wanted=[
                "The collector is a scrap metal dealer.",
                "The load is going to a foundry to be melted into ingots.",
                "Only things made of metal are wanted.",
            ],
            unwanted=[
                "Their shredder is wrecked by anything made of metal.",
                "Metal goes on another day.",
                "They refuse whatever a foundry could melt into ingots.",
            ],
        ),
        Trait(
            of={"can", "bottle", "wine bottle", "paper cup"},
            wanted=[
                "They take only what a drink came in.",
                "It has to be something that was emptied to quench a thirst.",
                "Today's round is for empties that somebody drank from.",
            ],
            unwanted=[
                "Whatever a drink came in goes back to the shop for its deposit instead.",
                "They leave behind anything that has held a drink.",
                "Empties that somebody drank from are refused.",
            ],
        ),
        Trait(
            of={"battery", "light bulb"},
            wanted=[
                "They are collecting only electrical waste.",
                "They want only what a current once ran through.",
                "Today's round is for things that belong in a circuit.",
            ],
            unwanted=[
                "Anything that a current once ran through counts as hazardous, and is refused.",
                "They have no licence for electrical waste.",
                "Things that belong in a circuit are refused.",
            ],
        ),
        Trait(
            of={"bottle", "wine bottle", "broken jar", "cardboard box", "paper cup", *_METAL},
            unclear={"banana peel"},
            wanted=[
                "They take packaging and nothing else.",
                "It has to be something that was made to hold something else.",
                "Only containers are wanted today.",
            ],
            unwanted=[
                "Containers of every sort go on another day.",
                "They refuse anything that was made to hold something else.",
                "Packaging is not collected until next week.",
            ],
        ),
    ],
)
