"""The four scenarios. Their texts describe things by use, and never by name."""

from groundgym.household.tasks.open_ended.scenario import Habit, Scenario

_DRINKS = ("bottle", "carton", "can")
_SNACKS = ("apple", "cupcake")
_PAGES = ("book", "notebook")
_CLUTTER = ("teddy bear", "toy car", "cardboard box")


def _on_tray(when: str, what: str, *kinds: str) -> Habit:
    return Habit(f"{when}, {what} is set on the wooden tray.", kinds, "wooden tray")


def _in_basket(when: str, what: str, *kinds: str) -> Habit:
    return Habit(f"{when}, {what} goes in the basket.", kinds, "basket")


def _in_tote(when: str, what: str, *kinds: str) -> Habit:
    return Habit(f"{when}, {what} goes in the tote bag.", kinds, "tote")


PREPARE_DINNER = Scenario(
    request="Please get things ready for dinner.",
    habits={
        "soup": _on_tray("With soup", "the cutlery that holds liquid", "spoon"),
        "pasta": _on_tray("With pasta", "the cutlery with prongs", "fork"),
        "slicing": _on_tray("If a dish has to be sliced", "the cutlery with a blade", "knife"),
        "spice": _on_tray("With anything spicy", "something to drink", *_DRINKS),
        "screen": _on_tray(
            "If we eat in front of the screen", "what changes the channel", "remote control"
        ),
        "birthday": _on_tray("On a birthday", "something with icing", "cupcake"),
    },
    situations={
        ("soup", "pasta"): "We are having a mild leek broth, and then spaghetti with butter.",
        ("slicing", "spice"): "We are having an uncut pizza, covered in hot chillies.",
        ("pasta", "screen"): "We are having plain macaroni while the cup final is on.",
        ("spice", "birthday"): "I turn forty, and we are having fiery chicken wings.",
        ("screen", "slicing"): "We are sharing a whole, uncut quiche during the evening news.",
        ("birthday", "soup"): "My father turns seventy, and wants only a gentle chicken broth.",
    },
    bystanders=("book", "wallet", "headphones", "keys", *_CLUTTER),
)

HOST_GUESTS = Scenario(
    request="We have guests coming. Please get the room ready for them.",
    habits={
        "children": _on_tray("If a child is coming", "something to eat", *_SNACKS),
        "thirst": _on_tray("If guests get here on their own legs", "something to drink", *_DRINKS),
        "screen": _on_tray(
            "If we are going to watch something", "what changes the channel", "remote control"
        ),
        "reading": _on_tray(
            "If we are going to discuss literature", "something with pages", *_PAGES
        ),
        "strangers": _in_basket("If I have never met a guest", "what holds my money", "wallet"),
        "dog": _in_basket("If a dog is coming", "what holds my spectacles", "glasses case"),
    },
    situations={
        ("children", "thirst"): (
            "My sister is walking over for a chat, with my six-year-old nephew."
        ),
        ("screen", "strangers"): (
            "My father is driving over to see the match on television, with a colleague of his "
            "whom I have only heard about."
        ),
        ("thirst", "reading"): "My grandparents are cycling over to talk about a novel with me.",
        ("dog", "screen"): "My brother is driving here with his spaniel, to see a film with me.",
        ("strangers", "children"): (
            "A new colleague is coming by taxi with her toddler. It will be our first time face to "
            "face, and all we want to do is talk about work."
        ),
        ("reading", "dog"): (
            "My oldest friend is driving over with her terrier, to argue about poetry."
        ),
    },
    bystanders=("woolly hat", "keys", "light bulb", "battery", *_CLUTTER),
)

PREPARE_TO_LEAVE = Scenario(
    request="I am going out soon. Please get things ready for me to leave.",
    habits={
        "paying": _in_tote("If I will have to pay for anything", "what holds my money", "wallet"),
        "waiting": _in_tote("For a long wait or a long ride", "something with pages", *_PAGES),
        "late": _in_tote("If I will be out late at night", "what recharges my phone", "power bank"),
        "exercise": _in_tote("If I am going to do sport", "something to drink", *_DRINKS),
        "forms": _in_tote("If there will be paperwork", "what holds my spectacles", "glasses case"),
        "meal": _in_tote("If I will miss a meal", "something to eat", *_SNACKS),
    },
    situations={
        ("paying", "forms"): (
            "I have ten minutes at the town hall round the corner, to fill in an application and "
            "hand over the fee."
        ),
        ("late", "exercise"): (
            "After supper I am playing in a free football tournament next door, which goes on past "
            "midnight."
        ),
        ("forms", "waiting"): (
            "I am at the free clinic between breakfast and lunch, where one fills in a "
            "questionnaire and then sits for two hours."
        ),
        ("exercise", "meal"): "I am running a free race in our park, right through lunchtime.",
        ("waiting", "late"): (
            "A friend is treating me to dinner and the opera, all expenses covered. It is three "
            "hours each way by coach, and I will be home after midnight."
        ),
        ("meal", "paying"): "I am skipping lunch to buy presents in the shops on our street.",
    },
    bystanders=("remote control", "game controller", "light bulb", "spoon", *_CLUTTER),
)

TIDY_ROOM = Scenario(
    request="Please tidy the room.",
    habits={
        "recycling": Habit(
            "On the day before the recycling is collected, drink containers go in the blue bin.",
            ("can", "paper cup", "bottle"),
            "bin",
        ),
        "toddler": _in_basket(
            "When a small child is coming", "anything electronic", "remote control", "power bank"
        ),
        "studies": _in_basket("When my studies are over", "anything with pages", *_PAGES),
        "dog": _in_basket(
            "When a dog is coming", "what holds my money or my spectacles", "wallet", "glasses case"
        ),
        "dishes": _in_basket("Before the dishes are done", "any cutlery", "spoon", "fork"),
        "away": _in_basket("Before I spend a night away", "anything fit to eat", *_SNACKS),
    },
    situations={
        ("recycling", "toddler"): (
            "The recycling lorry comes tomorrow, and my two-year-old niece is on her way."
        ),
        ("dishes", "studies"): (
            "I have sat my very last exam, and am about to wash up. The recycling went yesterday."
        ),
        ("away", "dog"): (
            "I fly to Rome for a week tonight, and the house-sitter is bringing her spaniel."
        ),
        ("toddler", "dishes"): (
            "I am going to run the dishwasher, and then babysit here. My exam is next week."
        ),
        ("studies", "away"): "I have handed in my thesis, and am off camping for the weekend.",
        ("dog", "recycling"): "My father is bringing his terrier, and the recycling goes tomorrow.",
    },
    bystanders=("woolly hat", "keys", "teddy bear", "cardboard box"),
)

SCENARIOS = {
    "prepare_dinner": PREPARE_DINNER,
    "host_guests": HOST_GUESTS,
    "prepare_to_leave": PREPARE_TO_LEAVE,
    "tidy_room": TIDY_ROOM,
}
