"""Choose a drink."""

from groundgym.household.tasks.reasoning.riddles import Topic, Trait

_WATER = {"water bottle", "water glass"}
_COLA = {"cola bottle", "cola can"}
_JUICE = {"juice bottle", "juice glass"}
_WINE = {"wine bottle", "wine glass"}
_DAIRY = {"milk carton", "milkshake"}
_HOT = {"coffee mug", "teacup"}

DRINK = Topic(
    furniture="sideboard",
    instruction="Which of the drinks on the sideboard suits me?",
    kinds=sorted({"beer mug", *_WATER, *_COLA, *_JUICE, *_WINE, *_DAIRY, *_HOT}),
    traits=[
        Trait(
            of=_HOT,
            wanted=[
                "I have just come in from the snow, and want to warm my hands on it.",
                "I am chilled to the bone, so it should be steaming.",
                "I want something piping hot.",
            ],
            unwanted=[
                "I burnt my tongue at lunch, and do not want to scald it again.",
                "I am far too warm already for anything that steams.",
                "Nothing piping hot, please: I have a fever.",
            ],
        ),
        Trait(
            of={"coffee mug", *_COLA},
            unclear={"teacup"},
            wanted=[
                "I am nodding off, and need a stimulant to get through the evening.",
                "I slept badly, and only caffeine will keep me going.",
                "I have a night shift ahead, and need a boost of caffeine.",
            ],
            unwanted=[
                "I am going to bed soon, and stimulants keep me awake.",
                "My doctor has taken me off caffeine.",
                "Caffeine makes my heart race.",
            ],
        ),
        Trait(
            of={"beer mug", *_WINE},
            wanted=[
                "I am celebrating, and would like to get a little tipsy.",
                "I fancy something that a shop would not sell to a child.",
                "I would like something with a kick of alcohol.",
            ],
            unwanted=[
                "I have to drive in ten minutes.",
                "My tablets must not be mixed with alcohol.",
                "I have promised to stay sober this month.",
            ],
        ),
        Trait(
            of={"beer mug", *_COLA},
            wanted=[
                "I am in the mood for bubbles.",
                "Anything still would bore me today.",
                "I would like something that fizzes.",
            ],
            unwanted=[
                "Bubbles give me hiccups.",
                "I am about to sing, and anything gassy makes me burp.",
                "Fizz makes me feel bloated.",
            ],
        ),
        Trait(
            of=_DAIRY,
            wanted=[
                "I have been told to get more dairy, for my bones.",
                "I would like something that began with a cow.",
                "A vegan would refuse what I am after.",
            ],
            unwanted=[
                "Lactose upsets my stomach.",
                "I have given up dairy.",
                "I am keeping to a diet with nothing from a cow.",
            ],
        ),
        Trait(
            of=_JUICE,
            unclear={"milkshake", *_WINE},
            wanted=[
                "I feel a cold coming on, and want some vitamin C.",
                "I have had no fruit today, and this should make up for it.",
                "I want something freshly squeezed.",
            ],
            unwanted=[
                "Anything squeezed from fruit gives me heartburn.",
                "Pressed fruit is too acidic for my teeth.",
                "I have been told to avoid anything pressed from fruit.",
            ],
        ),
        Trait(
            of={"milkshake", *_COLA, *_JUICE},
            unclear={"milk carton", "beer mug", *_WINE},
            wanted=[
                "My blood sugar is low, and I need to raise it.",
                "I have a craving for something sweet.",
                "Only something sugary will do.",
            ],
            unwanted=[
                "My dentist has forbidden anything sugary, however natural.",
                "I cannot face anything that tastes sweet.",
                "I have sworn off sweet things.",
            ],
        ),
        Trait(
            of={"water bottle", "cola bottle", "juice bottle", "wine bottle", "milk carton"},
            unclear={"cola can"},
            wanted=[
                "It will travel on its side in my rucksack, next to my laptop.",
                "I am taking it with me, and it must not spill if I drop my bag.",
                "It needs a lid, since it is going in my coat pocket.",
            ],
            unwanted=[
                "With my wrist in plaster I cannot open anything, so it should be poured already.",
                "I want it ready poured, with nothing to open.",
                "My hands are too sore to undo any lid.",
            ],
        ),
    ],
)
