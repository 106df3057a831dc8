"""The sentences of the questions about which way one object lies from another."""

from groundgym.envs.questions.wordings.voice import Wordings

RELATION = Wordings(
    familiar=(
        "Is the {subject} {relation:of} the {anchor}?",
        "The {subject}: {relation:of} the {anchor}?",
        "Does the {subject} sit {relation:of} the {anchor}?",
        "In this {view}, is the {subject} located {relation:of} the {anchor}?",
        "Tell me whether the {subject} is {relation:of} the {anchor}.",
        "Is it true that the {subject} lies {relation:of} the {anchor}?",
        "Would you say that the {subject} is {relation:of} the {anchor}?",
        "Find the {anchor}. Is the {subject} {relation:of} it?",
        "Look at the {subject}. Is it {relation:of} the {anchor}?",
        "Check if the {subject} is positioned {relation:of} the {anchor}.",
        "Do you see the {subject} {relation:of} the {anchor}?",
        "I think the {subject} is {relation:of} the {anchor}. Am I right?",
        "Has the {subject} been placed {relation:of} the {anchor}?",
        "Does the {view} show the {subject} {relation:of} the {anchor}?",
        "The {anchor} is your reference. Does the {subject} stand {relation:of} it?",
        "Claim: the {subject} is {relation:of} the {anchor}. Does it hold?",
        "Can you tell me if the {subject} is somewhere {relation:of} the {anchor}?",
        "Quick question: is the {subject} {relation:of} the {anchor} here?",
        "Among the things {relation:of} the {anchor}, would I find the {subject}?",
        "I'm writing a caption. Can I say that the {subject} is {relation:of} the {anchor}?",
    ),
    novel=(
        "Verify this: the {subject} is situated {relation:of} the {anchor}.",
        "Would it be accurate to describe the {subject} as being {relation:of} the {anchor}?",
        "My friend remembers the {subject} being {relation:of} the {anchor}. Is that correct?",
        "Spot the {anchor} first, then decide whether the {subject} rests {relation:of} it.",
        "The {subject} was meant to go {relation:of} the {anchor}. Did it end up there?",
    ),
)

BETWEEN = Wordings(
    note="Judge by the floor plan, as if seen from above, whatever the heights.",
    familiar=(
        "Which of these objects stands directly between the {first} and the {second}?",
        "Between the {first} and the {second}?",
        "What is between the {first} and the {second}?",
        "Which {object} lies on the line from the {first} to the {second}?",
        "Pick the {object} that sits between the {first} and the {second}.",
        "Find the {first} and the {second}. What stands between them?",
        "Tell me which {object} is located between the {first} and the {second}.",
        "If you walked straight from the {first} to the {second}, what would be in your way?",
        "The {first} and the {second} have which {object} in between?",
        "Draw a line from the {first} to the {second}. Which {object} does it pass through?",
        "In this {view}, which {object} separates the {first} from the {second}?",
        "Identify the {object} positioned between the {first} and the {second}.",
        "Which one has the {first} on one side and the {second} on the opposite side?",
        "What lies on the direct path from the {first} to the {second}?",
        "Can you tell me what has been placed between the {first} and the {second}?",
        "I left something between the {first} and the {second}. Which one is it?",
        "A row of three has the {first} and the {second} at its ends. What else is in it?",
        "Look at the gap between the {first} and the {second}. Which {object} is in it?",
        "Quick question: which one is squarely between the {first} and the {second}?",
        "Going from the {first} to the {second} without turning, which {object} do you meet?",
    ),
    novel=(
        "Which {object} is flanked by the {first} and the {second}?",
        "On a map, a string is stretched from the {first} to the {second}. What does it cross?",
        "Name whatever is sandwiched between the {first} and the {second}.",
        "A robot makes a beeline from the {first} to the {second}. What must it steer around?",
        "My friend wants whatever comes between the {first} and the {second}. Which is it?",
    ),
)

EGO_DIRECTION = Wordings(
    note="Directions are your own, on the floor plan, whatever the heights.",
    familiar=(
        "Imagine you are standing at the {standing} and facing the {facing}. "
        "Where is the {target} relative to you?",
        "At the {standing}, facing the {facing}: where is the {target}?",
        "You stand at the {standing} and look at the {facing}. Which way is the {target}?",
        "From the {standing}, looking toward the {facing}, in which direction is the {target}?",
        "Where is the {target} if you are at the {standing} and face the {facing}?",
        "Suppose you are where the {standing} is, turned toward the {facing}. "
        "Where does the {target} lie?",
        "Stand at the {standing}. Face the {facing}. Locate the {target}.",
        "Your position: the {standing}. Straight ahead: the {facing}. Direction of the {target}?",
        "Put yourself in the place of the {standing}, with the {facing} straight ahead. "
        "Where would you find the {target}?",
        "If you faced the {facing} from the {standing}, where would the {target} be?",
        "Tell me which way the {target} lies when you stand at the {standing} and face the "
        "{facing}.",
        "You walk to the {standing} and turn until you face the {facing}. "
        "Where is the {target} now?",
        "Facing the {facing} while standing at the {standing}, you have the {target} in which "
        "direction?",
        "Take the {standing} as your position and the {facing} as your heading. "
        "Give the direction of the {target}.",
        "You are a robot parked at the {standing} and aimed at the {facing}. "
        "Which way is the {target} from you?",
        "Picture yourself at the {standing}, looking straight at the {facing}. "
        "In which quadrant is the {target}?",
        "You are about to walk from the {standing} to the {facing}. "
        "Before your first step, where is the {target}?",
        "Can you work out where the {target} is, as you look at the {facing} from the {standing}?",
        "Quick question: standing at the {standing} with your eyes on the {facing}, "
        "where do you have the {target}?",
        "Let's say you're at the {standing}, and the {facing} is directly in front of you. "
        "What about the {target}?",
    ),
    novel=(
        "Stationed at the {standing} and oriented toward the {facing}, "
        "what is your bearing to the {target}?",
        "Pretend to be the {standing}, gazing at the {facing}. Whereabouts is the {target}?",
        "The {target} falls on which side of you, once you occupy the spot of the {standing} "
        "and point your nose at the {facing}?",
        "You're filming the {facing} from the location of the {standing}. "
        "Describe where the {target} is from there.",
        "A friend asks you the way to the {target} just as you set off from the {standing} "
        "toward the {facing}. Which way do you point?",
    ),
)
