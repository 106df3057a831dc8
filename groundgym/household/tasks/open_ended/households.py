"""The four scenarios. Their texts describe things by use, and never by name.

A habit's `signs` are ways to say that its condition holds today. None is a sign of another habit,
and any two of a scenario may be said together.
"""

from groundgym.household.tasks.open_ended.scenario import BASKET, BIN, TOTE, TRAY, Habit, Scenario

_DRINKS = ("bottle", "carton", "can")
_SNACKS = ("apple", "cupcake")
_PAGES = ("book", "notebook")

PREPARE_DINNER = Scenario(
    request="Please get things ready for dinner.",
    habits=[
        Habit(
            "with soup",
            "the cutlery that holds liquid",
            ["spoon"],
            TRAY,
            ["There is a mild leek broth.", "We start with minestrone.", "A chowder is simmering."],
        ),
        Habit(
            "with pasta",
            "the cutlery with prongs",
            ["fork"],
            TRAY,
            ["There is spaghetti with butter.", "I made plain macaroni.", "We are having penne."],
        ),
        Habit(
            "if a dish has to be sliced",
            "the cutlery with a blade",
            ["knife"],
            TRAY,
            [
                "There is a margherita pizza, still in one piece.",
                "We are sharing a whole, uncut quiche.",
                "A loaf has just come out of the oven, and everyone wants a piece.",
            ],
        ),
        Habit(
            "with anything spicy",
            "something to drink",
            _DRINKS,
            TRAY,
            [
                "One dish is covered in hot chillies.",
                "There are fiery chicken wings.",
                "I ordered the hottest vindaloo on the menu.",
            ],
        ),
        Habit(
            "if we eat in front of the screen",
            "what changes the channel",
            ["remote control"],
            TRAY,
            [
                "The cup final is on while we eat, and nobody will miss it.",
                "We will follow the evening news over our meal.",
                "We are dining through the last episode of our series.",
            ],
        ),
        Habit(
            "on a birthday",
            "something with icing",
            ["cupcake"],
            TRAY,
            [
                "I turn forty.",
                "My father was born seventy years ago today.",
                "Mia is a year older.",
            ],
        ),
    ],
    bystanders=("book", "wallet", "cardboard box", "battery"),
)

HOST_GUESTS = Scenario(
    request="We have guests coming. Please get the room ready for them.",
    habits=[
        Habit(
            "if a child is coming",
            "something to eat",
            _SNACKS,
            TRAY,
            [
                "My six-year-old nephew is being dropped off.",
                "My sister is bringing her toddler.",
                "My goddaughter will be driven here after nursery.",
            ],
        ),
        Habit(
            "if guests get here on their own legs",
            "something to drink",
            _DRINKS,
            TRAY,
            [
                "My brother is hiking over the hill to us.",
                "My grandparents are cycling over.",
                "My cousin will jog here from work.",
            ],
        ),
        Habit(
            "if we are going to watch something",
            "what changes the channel",
            ["remote control"],
            TRAY,
            [
                "We all want to see the match on television.",
                "We have picked a film for the evening.",
                "A documentary is on that none of us will miss.",
            ],
        ),
        Habit(
            "if we are going to discuss literature",
            "something with pages",
            _PAGES,
            TRAY,
            [
                "We plan to argue about poetry.",
                "We have all read the same novel, and will compare opinions.",
                "The topic of the evening is Chekhov's short stories.",
            ],
        ),
        Habit(
            "if I have never met a guest",
            "what holds my money",
            ["wallet"],
            BASKET,
            [
                "One of them is a man whom I have only heard about.",
                "It will be my first time face to face with one of them.",
                "My aunt is driving over to introduce her new partner.",
            ],
        ),
        Habit(
            "if a dog is coming",
            "what holds my spectacles",
            ["glasses case"],
            BASKET,
            [
                "My oldest friend is driving over with her terrier.",
                "My uncle never travels without his spaniel, and he is invited.",
                "My mother's poodle is coming in the car with her.",
            ],
        ),
    ],
    bystanders=("spoon", "fork", "battery", "cardboard box"),
)

PREPARE_TO_LEAVE = Scenario(
    request="I am going out soon. Please get things ready for me to leave.",
    habits=[
        Habit(
            "if I will have to pay for anything",
            "what holds my money",
            ["wallet"],
            TOTE,
            [
                "I will hand over a fee at the town hall.",
                "I am buying presents in the shops on our street.",
                "I have a bill to settle at the florist's.",
            ],
        ),
        Habit(
            "for a long wait or a long ride",
            "something with pages",
            _PAGES,
            TOTE,
            [
                "At the free clinic one sits for two hours before being seen.",
                "A friend is driving me to the coast, which takes all morning.",
                "The queue for the free exhibition is said to last for hours.",
            ],
        ),
        Habit(
            "if I will be out late at night",
            "what recharges my phone",
            ["power bank"],
            TOTE,
            [
                "I will not be home until after midnight.",
                "Expect me back in the small hours.",
                "The party next door goes on until three, and I am staying to the end.",
            ],
        ),
        Habit(
            "if I am going to do sport",
            "something to drink",
            _DRINKS,
            TOTE,
            [
                "I am running a free race in our park.",
                "I am in goal for the neighbours' football team.",
                "My sister has challenged me to tennis on her lawn.",
            ],
        ),
        Habit(
            "if there will be paperwork",
            "what holds my spectacles",
            ["glasses case"],
            TOTE,
            [
                "I have an application to fill in.",
                "There is a contract for me to read and sign.",
                "They will give me a questionnaire to complete.",
            ],
        ),
        Habit(
            "if I will miss a meal",
            "something to eat",
            _SNACKS,
            TOTE,
            [
                "I will be busy right through lunchtime.",
                "There will be no chance to have supper.",
                "I have to skip lunch.",
            ],
        ),
    ],
    bystanders=("remote control", "game controller", "spoon", "cardboard box"),
)

TIDY_ROOM = Scenario(
    request="Please tidy the room.",
    habits=[
        Habit(
            "on the day before the recycling is collected",
            "any drink container",
            ("can", "paper cup", "bottle"),
            BIN,
            [
                "The lorry for glass, paper and plastic comes tomorrow.",
                "The recycling goes in the morning.",
                "Tomorrow the council empties the blue bins.",
            ],
        ),
        Habit(
            "when a small child is coming",
            "what changes the channel or recharges my phone",
            ("remote control", "power bank"),
            BASKET,
            [
                "My two-year-old niece is on her way.",
                "I am going to babysit here.",
                "My sister is bringing her toddler.",
            ],
        ),
        Habit(
            "when my studies are over",
            "anything with pages",
            _PAGES,
            BASKET,
            ["I have sat my very last exam.", "I have handed in my thesis.", "I have graduated."],
        ),
        Habit(
            "when a dog is coming",
            "what holds my money or my spectacles",
            ("wallet", "glasses case"),
            BASKET,
            [
                "My father is bringing his terrier.",
                "A neighbour's spaniel is spending the afternoon here.",
                "A friend is dropping in with her puppy.",
            ],
        ),
        Habit(
            "before the dishes are done",
            "any cutlery",
            ("spoon", "fork"),
            BASKET,
            [
                "I am about to wash up.",
                "I am going to run the dishwasher.",
                "The sink is full of dirty plates, which I will see to next.",
            ],
        ),
        Habit(
            "before I spend a night away",
            "anything fit to eat",
            _SNACKS,
            BASKET,
            [
                "This evening I fly to Rome for a week.",
                "Tonight I am off camping for the weekend.",
                "I will be sleeping at a hotel.",
            ],
        ),
    ],
    bystanders=("cardboard box", "battery"),
)

SCENARIOS = {
    "prepare_dinner": PREPARE_DINNER,
    "host_guests": HOST_GUESTS,
    "prepare_to_leave": PREPARE_TO_LEAVE,
    "tidy_room": TIDY_ROOM,
}
