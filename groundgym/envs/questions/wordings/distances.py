"""The sentences of the questions about how far apart objects are."""

from groundgym.envs.questions.wordings.voice import Wordings

_CENTERS = "Distances are straight lines in 3D, between the objects' centers."

# None says "farther", which would make a reply that says it sound like a choice.
CLOSEST = Wordings(
    note=_CENTERS,
    familiar=(
        "Which of these objects is closest to the {anchor} in 3D space?",
        "Closest to the {anchor}?",
        "Which of these is nearest to the {anchor}?",
        "Of the following, which {object} is the shortest distance from the {anchor}?",
        "Pick the listed {object} that lies closest to the {anchor}.",
        "Find the {anchor}. Which of these is nearest to it?",
        "Tell me which of the following sits closest to the {anchor}.",
        "Among these choices, what is the nearest neighbor of the {anchor}?",
        "The {anchor} is closest to which of these?",
        "In this {view}, which of these stands nearest the {anchor}?",
        "Measure from the {anchor} to each of these. Which gives the smallest distance?",
        "Identify the option with the least distance to the {anchor}.",
        "If you flew from the {anchor}, which of these would be the shortest trip?",
        "Can you tell me which of these has been placed closest to the {anchor}?",
        "Rank these by distance from the {anchor}, nearest first. Which one leads?",
        "I'm at the {anchor} and want whichever of these is nearest. Which should I take?",
        "Look at the {anchor}. Which candidate is closer to it than the others are?",
        "Quick question: out of these, what's closest to the {anchor}?",
        "Which of the options below is located nearest to the {anchor}?",
        "Compare how close each of these is to the {anchor}, and choose the closest.",
    ),
    novel=(
        "Which of these is in closest proximity to the {anchor}?",
        "A bee takes off from the {anchor}. Which of these could it reach soonest?",
        "Select whichever of these minimizes the separation from the {anchor}.",
        "Tying the {anchor} to one of these, which would take the least string?",
        "My friend wonders which of these the {anchor} is nearest to. What should I say?",
    ),
)

DISTANCE = Wordings(
    note=_CENTERS,
    needs_scale=True,
    familiar=(
        "What is the distance between the {first} and the {second}, in meters?",
        "Meters from the {first} to the {second}?",
        "How far is the {first} from the {second}, in meters?",
        "How far apart are the {first} and the {second}, in meters?",
        "Estimate the distance in meters from the {first} to the {second}.",
        "How many meters separate the {first} and the {second}?",
        "Give the distance between the {first} and the {second} in meters.",
        "Find the {first} and the {second}. How many meters apart are they?",
        "Tell me, in meters, how far the {first} is from the {second}.",
        "In this {view}, the {first} is how many meters away from the {second}?",
        "Measure from the {first} to the {second}, in meters.",
        "What is the length in meters of a straight line from the {first} to the {second}?",
        "Can you work out how many meters it is from the {first} to the {second}?",
        "Run a tape measure from the {first} to the {second}. How many meters does it read?",
        "I need the distance from the {first} to the {second}. What is it in meters?",
        "Look at the {first}. How many meters away from it is the {second}?",
        "Please report the separation of the {first} and the {second} in meters.",
        "Quick question: about how many meters lie between the {first} and the {second}?",
        "What's your best guess, in meters, at how far the {first} sits from the {second}?",
        "I'm making a model of this scene. How many meters should I put between the {first} and "
        "the {second}?",
    ),
    novel=(
        "Gauge the span from the {first} to the {second}, in meters.",
        "A bee flies straight from the {first} to the {second}. How many meters does it cover?",
        "Expressed in meters, what is the range from the {first} to the {second}?",
        "How many meters of taut string would link the {first} with the {second}?",
        "My friend wonders how distant the {first} is from the {second}. Put it in meters.",
    ),
)

# `{hops}` is a sentence for each hop, `{hops:list}` a clause for each, and `{hops:nested}` a noun
# phrase that runs backwards and wants the start after it.
MULTI_HOP = Wordings(
    note=_CENTERS,
    familiar=(
        "Start at the {start}. {hops} What color is the object you end at?",
        "Color of {hops:nested} the {start}?",
        "What color is {hops:nested} the {start}?",
        "From the {start}, go {hops:list}. What color do you reach?",
        "Find the {start}. {hops} Give the color of the last {object} you get to.",
        "Tell me the color of {hops:nested} the {start}.",
        "Begin at the {start} and move {hops:list}. Which color is your final stop?",
        "Follow this route. It begins at the {start}. {hops} Which color does it end on?",
        "Identify {hops:nested} the {start}. What is its color?",
        "You are at the {start}. {hops} What is the color of the {object} you are at now?",
        "A robot leaves the {start} and travels {hops:list}. What color is its destination?",
        "In this {view}, which color does {hops:nested} the {start} have?",
        "Put your finger on the {start}. {hops} What color is under your finger?",
        "Can you work out the color of {hops:nested} the {start}?",
        "Trace a path from the {start} {hops:list}. Report the color at its end.",
        "Let's play a game, starting from the {start}. {hops} On which color do you finish?",
        "I'm thinking of {hops:nested} the {start}. What color is it?",
        "If you went from the {start} {hops:list}, what color would you arrive at?",
        "First locate the {start}. {hops} Finally, name the color of the {object} you reach.",
        "Quick question: starting at the {start} and hopping {hops:list}, what color do you get?",
    ),
    novel=(
        "State the hue of {hops:nested} the {start}.",
        "A bee takes off from the {start} and flies {hops:list}. What color does it settle on?",
        "Here is a treasure hunt that sets out from the {start}. {hops} What color is the prize?",
        "My friend asked for {hops:nested} the {start}. Which color should I fetch?",
        "A message is relayed from the {start} {hops:list}. What color is the last to receive it?",
    ),
)
