"""Choose one of the things that have been left on the sofa."""

from groundgym.household.tasks.reasoning.riddles import Topic, Trait

_GADGETS = {"remote control", "game controller", "phone", "headphones"}
_CLOTHES = {"cap", "woolly hat", "sunglasses"}
_TOYS = {"teddy bear", "toy car"}
_READING = {"book", "newspaper"}

SOFA = Topic(
    furniture="sofa",
    instruction="I need one of the things on the sofa. Which is it?",
    kinds=sorted({"wallet", "keys", *_GADGETS, *_CLOTHES, *_TOYS, *_READING}),
    traits=[
        Trait(
            of=_GADGETS,
            unclear={"toy car"},
            wanted=[
                "It is no use without electricity.",
                "I am taking it to the electronics repair shop.",
                "It needs power to work.",
            ],
            unwanted=[
                "It has to be of use in a cabin with no power and no batteries.",
                "I am having a day away from everything electronic.",
                "It works without any electricity.",
            ],
        ),
        Trait(
            of={"headphones", *_CLOTHES},
            wanted=[
                "I am going to wear it.",
                "When I use it, it is above my neck and my hands are free.",
                "It goes on my head or my face.",
            ],
            unwanted=[
                "It is nothing that I could wear.",
                "Nobody would wear it.",
                "It is not something that one puts on.",
            ],
        ),
        Trait(
            of=_CLOTHES,
            wanted=[
                "I want it because of the weather forecast.",
                "It will shield me from the elements on my walk.",
                "I put it on against the sun or the cold.",
            ],
            unwanted=[
                "It is no protection against sun or cold.",
                "The weather has nothing to do with why I want it.",
                "It would not shield me from any weather.",
            ],
        ),
        Trait(
            of={"teddy bear", "woolly hat", "cap"},
            unclear={"wallet"},
            wanted=[
                "It is going in the washing machine with the rest of the laundry.",
                "I am going to mend its fabric with a needle and thread.",
                "It is made of cloth or yarn.",
            ],
            unwanted=[
                "There is not a stitch of fabric in it.",
                "No part of it is cloth or yarn.",
                "A tailor could do nothing to mend it.",
            ],
        ),
        Trait(
            of={"game controller", *_TOYS},
            unclear={"phone"},
            wanted=[
                "My niece is bored, and wants something to play with.",
                "It was made purely for playing with.",
                "Its only purpose is play.",
            ],
            unwanted=[
                "It was not made for playing with.",
                "It is no plaything.",
                "Nobody would buy it just for play.",
            ],
        ),
        Trait(
            of=_READING,
            unclear={"phone"},
            wanted=[
                "I want to find the page where I left off.",
                "I am going to sit down and read it.",
                "It is full of printed words.",
            ],
            unwanted=[
                "My eyes are too tired for reading.",
                "It has no pages.",
                "There is nothing in it to leaf through.",
            ],
        ),
        Trait(
            of={"remote control", "game controller"},
            unclear={"phone", "headphones"},
            wanted=[
                "I use it only while facing the television.",
                "It sends my commands to the big screen.",
                "I point it at the television, or play there with it.",
            ],
            unwanted=[
                "It has nothing to do with the television.",
                "It does not operate anything on the big screen.",
                "I would want it even if we had no television.",
            ],
        ),
        Trait(
            of={"wallet", "keys", "phone"},
            unclear={"sunglasses"},
            wanted=[
                "I pat my pockets for it whenever I leave the house.",
                "A pickpocket could do me real harm by taking it.",
                "I never go out without it in my pocket.",
            ],
            unwanted=[
                "A thief who took it would get nowhere near my money, my home or my messages.",
                "It is not one of the essentials that I keep in my pockets.",
                "Losing it would not lock me out, cut me off or leave me penniless.",
            ],
        ),
    ],
)
