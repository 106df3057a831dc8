"""The sentences that ask which way a thing faces."""

from groundgym.envs.questions.wordings.voice import Wordings

FACING = Wordings(
    note=(
        "A seat faces the way its sitter would, a laptop the way its screen does, and a toy the "
        "way its face or nose points. Left and right are as the camera sees them."
    ),
    familiar=(
        "Which way is the {subject} facing?",
        "Facing direction of the {subject}?",
        "In which direction does the {subject} face?",
        "Which way does the front of the {subject} point?",
        "How is the {subject} oriented in this {view}?",
        "Find the {subject}. Which way does it face?",
        "What is the orientation of the {subject}?",
        "In this {view}, which way is the {subject} turned?",
        "Tell me which way the {subject} faces.",
        "Look at the {subject}. Where is its front directed?",
        "Which direction best describes how the {subject} is facing?",
        "The {subject} is facing which way?",
        "Can you tell which way the {subject} is pointing?",
        "Give the direction in which the {subject} is turned.",
        "If the {subject} slid straight ahead, front first, which way would it go?",
        "Picture an arrow from the back of the {subject} to its front. Where does it point?",
        "Relative to the camera, which way does the {subject} mostly face?",
        "Quick question: which way's the {subject} facing?",
        "I'm describing this {view} to a friend. Which way should I say the {subject} faces?",
        "A robot needs the heading of the {subject}. Which way is it facing?",
    ),
    novel=(
        "Whichever way the {subject} is aimed, name it.",
        "Where has the front end of the {subject} been swung round to?",
        "My roommate put the {subject} down like this. What direction is it set to face?",
        "Work out the bearing that the {subject} presents its front to.",
        "Going by this {view}, the {subject} looks out in what direction?",
    ),
)
