"""Choose a snack."""

from groundgym.household.tasks.reasoning.riddles import Topic, Trait

_FRUIT = {"apple", "banana", "grapes"}
_BAKED = {"doughnut", "cupcake", "cookie"}
_MEAT = {"hot dog", "burger", "drumstick"}

SNACK = Topic(
    furniture="dining table",
    instruction="Which of the snacks on the dining table suits me?",
    kinds=sorted({"carrot", "chocolate bar", "cheese wedge", "fries", *_FRUIT, *_BAKED, *_MEAT}),
    traits=[
        Trait(
            of={"carrot", *_FRUIT},
            unclear={"fries", "burger"},
            wanted=[
                "I am eating only what a greengrocer would sell.",
                "I would like it raw, just as it grew.",
                "I want fresh produce, with nothing done to it.",
            ],
            unwanted=[
                "My stomach cannot take raw fruit or vegetables at the moment.",
                "I have had salad all week, and want nothing from the greengrocer.",
                "Uncooked produce disagrees with me.",
            ],
        ),
        Trait(
            of={"chocolate bar", *_BAKED},
            wanted=[
                "I have earned a piece of confectionery or a sugary bake.",
                "I am after a treat with plenty of added sugar.",
                "I want something from a sweet shop or a patisserie.",
            ],
            unwanted=[
                "I have given up everything with added sugar.",
                "My dentist would not approve of any more sugary treats.",
                "Added sugar is off limits for me.",
            ],
            unclear={"hot dog", "burger"},
        ),
        Trait(
            of={"chocolate bar", *_BAKED, *_FRUIT},
            unclear={"carrot"},
            wanted=[
                "I have had my main course, and this is for dessert.",
                "I have a craving for something sweet.",
                "I want to finish my meal on a sweet note.",
            ],
            unwanted=[
                "I am in the mood for something savoury.",
                "Anything that could pass for dessert would be too sweet for me.",
                "Sweet things do not tempt me now.",
            ],
        ),
        Trait(
            of={"hot dog", "burger", *_BAKED},
            unclear={"drumstick", "fries", "chocolate bar"},
            wanted=[
                "At least part of it should have come from a bakery.",
                "I want something filling, made with flour.",
                "There should be some dough in it.",
            ],
            unwanted=[
                "I have coeliac disease.",
                "Wheat brings me out in a rash.",
                "I must avoid gluten.",
            ],
        ),
        Trait(
            of=_MEAT,
            wanted=[
                "It is no good to me unless a butcher had a hand in it.",
                "I want something that a vegetarian would turn down.",
                "I am hungry for meat.",
            ],
            unwanted=[
                "I have become a vegetarian.",
                "I eat nothing that an animal died for.",
                "I have stopped eating meat.",
            ],
        ),
        Trait(
            of={"fries", *_MEAT},
            unclear=_BAKED,
            wanted=[
                "I want the sort of thing that a takeaway serves warm.",
                "I would like something that is meant to be eaten straight off the heat.",
                "I want fast food, served piping.",
            ],
            unwanted=[
                "I will not eat it for hours, so it has to be something that is served cold.",
                "It is for a picnic, so nothing that ought to be warm.",
                "I want something that is eaten cold.",
            ],
        ),
        Trait(
            of={"cheese wedge", "chocolate bar", "cupcake", "cookie", "doughnut"},
            unclear={"burger", "hot dog"},
            unwanted=[
                "I am allergic to anything made with milk or butter.",
                "Dairy products make me ill.",
                "I must stay away from milk in any form.",
            ],
        ),
        Trait(
            of={"apple", "carrot"},
            unclear={"cookie", "chocolate bar", "fries", "drumstick"},
            wanted=[
                "I want something with a loud crunch.",
                "I would like something hard and crisp to bite into.",
                "It should snap when I bite it.",
            ],
            unwanted=[
                "I have a loose tooth, and cannot bite into anything hard.",
                "The baby is asleep on my shoulder, so nothing that crunches.",
                "With my new braces I can eat only soft food.",
            ],
        ),
        Trait(
            of={"apple", "banana", "drumstick"},
            unclear={"grapes", "carrot", "chocolate bar", "cupcake", "fries"},
            unwanted=[
                "I do not want to be left holding a skin, a core or a bone.",
                "I want nothing that leaves a peel, a core or a bone behind.",
                "There is no bin here, so every part of it must be edible.",
            ],
        ),
        Trait(
            of={"grapes", "fries", "chocolate bar"},
            unclear={"cheese wedge"},
            wanted=[
                "Six of us are sharing it without a knife, so it should come in many small pieces.",
                "I want to make it last, a ready-made little piece at a time.",
                "I want lots of little bits to pick at.",
            ],
        ),
        Trait(
            of={"apple", "doughnut", "cookie", "cupcake", "burger"},
            unclear={"grapes"},
            wanted=[
                "My toddler will want a bite, and eats only what is round.",
                "Seen from above, it should be a circle.",
                "I am in the mood for something round.",
            ],
            unwanted=[
                "My toddler will want a bite, and refuses anything round.",
                "It must not be round.",
                "Seen from above, it should be anything but a circle.",
            ],
        ),
        Trait(
            of={"banana", "cheese wedge", "fries"},
            unclear={"cookie", "hot dog", "burger"},
            wanted=[
                "It is for a game in which I may eat only yellow things.",
                "It should be the colour of a lemon.",
                "Today I am eating yellow food only.",
            ],
        ),
    ],
)
