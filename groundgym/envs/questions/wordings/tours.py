"""The sentences of the video questions that are asked only of rooms."""

from typing import Any

from groundgym.envs.questions.wordings.voice import Voice, Wordings


class _Sequences(Wordings):
    """Each option is several words in order."""

    def option(self, voice: Voice, value: Any, *, unlettered: bool) -> str:
        # Without letters, commas are what parts the options.
        return (" then " if unlettered else ", ").join(voice.format_field(v, "") for v in value)


def _listing(*templates: str) -> tuple[str, ...]:
    names = "the {names[0]}, the {names[1]}, the {names[2]} and the {names[3]}"
    return tuple(template.replace("{names}", names) for template in templates)


APPEARANCE_ORDER = _Sequences(
    note="Each thing appears in the first frame that shows any of it.",
    familiar=_listing(
        "In what order do {names} first appear in the {view}?",
        "Order of first appearance of {names}?",
        "What is the first-time appearance order of the following in the {view}: {names}?",
        "Sort {names} by when each first shows up, earliest first.",
        "Which order do {names} first come into view in?",
        "Watch for {names}. In which order does the camera first see them?",
        "List {names} in the order in which they first enter the frame.",
        "As the {view} plays, in what sequence are {names} first seen?",
        "Put {names} in order of first sighting, from earliest to latest.",
        "Tell me the order in which {names} first become visible.",
        "Can you tell me in what order {names} first turn up in this {view}?",
        "Note the first frame that shows each of {names}. What order does that give?",
        "Which sequence matches how {names} first appear?",
        "Rank {names} by time of first appearance, starting with the earliest.",
        "The camera passes {names}. In what order does it first show them?",
        "I missed the {view}. In what order were {names} first shown?",
        "Going from the first frame to the last, in what order do you first spot {names}?",
        "Quick question: what order do {names} first pop up in?",
        "Arrange {names} chronologically by first appearance.",
        "Consider {names}. Identify the order in which the {view} first reveals them.",
    ),
    novel=_listing(
        "In what succession do {names} make their debut?",
        "A viewer ticks off {names} on first glimpsing each. In what order are they ticked?",
        "Reconstruct the timeline on which {names} are initially encountered.",
        "If {names} were credited in order of appearance, how would the credits run?",
        "My friend wonders in what order the {view} introduces {names}. What should I say?",
    ),
)

# Each says "in square meters" or "many square meters", by which a reply is read as an area.
ROOM_SIZE = Wordings(
    note="The floor runs from wall to wall, under any furniture.",
    needs_scale=True,
    familiar=(
        "What is the floor area of the room in the {view}, in square meters?",
        "Room size in square meters?",
        "What is the size of this room, in square meters?",
        "How many square meters is the room in this {view}?",
        "Estimate the floor area in square meters from the {view}.",
        "How big is the room in the {view}, in square meters?",
        "From the {view}, how many square meters does the floor cover?",
        "Give the area of the floor in this {view}, in square meters.",
        "Watch the {view} and work out the area of the room in square meters.",
        "Tell me how large the room in the {view} is, in square meters.",
        "Can you tell from this {view} how many square meters the room has?",
        "The {view} looks around one room. What is its area in square meters?",
        "What is the length times the width of the room in the {view}, in square meters?",
        "I want to carpet the whole room in this {view}. How many square meters do I need?",
        "How much floor space is there in the {view} altogether, in square meters?",
        "Going by the {view}, what does the floor measure in square meters?",
        "Quick question: about how many square meters is the place in this {view}?",
        "I'm thinking of renting the room in the {view}. What's its size in square meters?",
        "Using every frame of the {view}, find the total floor area in square meters.",
        "On a floor plan, how many square meters would the room in the {view} take up?",
    ),
    novel=(
        "What is the footprint of this interior, in square meters?",
        "An estate agent lists the room in this {view}. How many square meters should the ad say?",
        "Quantify the extent of the flooring in the {view}, in square meters.",
        "A tiler must redo the entire floor. How many square meters is the job?",
        "My friend wonders how spacious this room is, in square meters. What should I say?",
    ),
)

ROUTE = _Sequences(
    note="A route runs straight between centers on the floor plan, ignoring obstacles. "
    "Left and right are the walker's own, and any turn of over 135 degrees is back.",
    familiar=(
        "You start at the {start}, facing the {facing}. You turn and walk to the {via}, then turn "
        "and walk to the {goal}. What are your two turns?",
        "Start at the {start} facing the {facing}. Turns to reach the {via} and then the {goal}?",
        "You are a robot beginning at the {start} and facing the {facing}. Fill in the turns: "
        "1. [turn] 2. Go forward until the {via} 3. [turn] 4. Go forward until the {goal}.",
        "You want to navigate to the {goal} via the {via}. You begin at the {start}, facing the "
        "{facing}. Which two turns do you make?",
        "Standing at the {start} and facing the {facing}, which turns take you first to the {via} "
        "and then to the {goal}?",
        "Plan a route from the {start} to the {goal} by way of the {via}. At first you face the "
        "{facing}. What are the turns, in order?",
        "I'm at the {start}, looking at the {facing}. How do I turn to walk to the {via}, and how "
        "do I turn there to walk to the {goal}?",
        "Facing the {facing} from the {start}, you head for the {via} and next for the {goal}. "
        "Which way do you turn each time?",
        "In the room of this {view}, a robot at the {start} faces the {facing}. It drives to the "
        "{via} and on to the {goal}. Which turns does it make?",
        "Imagine yourself at the {start}, facing the {facing}. Give the turn that points you to "
        "the {via}, and the one there that points you to the {goal}.",
        "Complete the directions: stand at the {start} and face the {facing}, turn, go to the "
        "{via}, turn, go to the {goal}.",
        "Tell me the two turns for a walk from the {start} through the {via} to the {goal}, if I "
        "first face the {facing}.",
        "Can you guide me? I'm at the {start} facing the {facing}, and need to visit the {via} "
        "and then the {goal}. Which turns do I take?",
        "Someone stands at the {start} and faces the {facing}. They walk to the {via}, and "
        "afterwards to the {goal}. How do they turn before each leg?",
        "Your destination is the {goal}, stopping at the {via}. You are at the {start}, facing "
        "the {facing}. What turns are needed?",
        "Use the {view} to find the way. You are at the {start} and face the {facing}. Which "
        "turns lead to the {via} and then to the {goal}?",
        "Quick question: starting at the {start} and facing the {facing}, what two turns get me "
        "to the {via} and then the {goal}?",
        "Which pair of turns takes you from the {start}, where you face the {facing}, to the "
        "{via} and finally to the {goal}?",
        "Begin at the {start}, looking at the {facing}. The first stop is the {via} and the "
        "second is the {goal}. List the turns in order.",
        "To get to the {goal} by way of the {via}, how must I turn, if I start at the {start} "
        "facing the {facing}?",
    ),
    novel=(
        "A vacuum cleaner is parked at the {start}, pointed at the {facing}. It travels to the "
        "{via} and thence to the {goal}. How does it pivot for each stretch?",
        "Departing from the {start} while oriented toward the {facing}, specify the maneuvers "
        "for an itinerary of the {via} followed by the {goal}.",
        "A cat sits at the {start}, staring at the {facing}. It pads over to the {via} and later "
        "to the {goal}. Which ways does it swing?",
        "What would a satnav announce on a trip from the {start} to the {goal} via the {via}, "
        "for a driver initially facing the {facing}?",
        "My friend waits at the {start}, facing the {facing}, and must call at the {via} before "
        "the {goal}. Which turns should I tell her?",
    ),
)
