"""The sentences that ask how large a thing is."""

from groundgym.envs.questions.wordings.voice import Wordings

OBJECT_SIZE = Wordings(
    note=(
        "Things may be of unusual sizes. "
        "A thing's dimensions are its overall length, width or height."
    ),
    needs_scale=True,
    familiar=(
        "What is the longest dimension of the {subject}, in meters?",
        "Longest dimension of the {subject}, in meters?",
        "What is the length of the longest dimension of the {subject}, measured in meters?",
        "How many meters does the {subject} measure along its longest dimension?",
        "Estimate the largest dimension of the {subject} in meters.",
        "How big is the {subject}? Give its longest dimension in meters.",
        "Find the {subject}. What is its greatest extent, in meters?",
        "In this {view}, how many meters is the largest dimension of the {subject}?",
        "Give the size of the {subject} in meters, along its longest dimension.",
        "Measure the {subject}, and report its largest dimension in meters.",
        "Tell me the longest dimension of the {subject}, in meters.",
        "Roughly how large is the {subject} at its greatest extent, in meters?",
        "A crate fits snugly around the {subject}. How many meters is its longest side?",
        "Using the tiles for scale, work out the longest dimension of the {subject} in meters.",
        "The {subject} has three dimensions. What is its largest dimension, in meters?",
        "Can you estimate, in meters, the biggest dimension of the {subject}?",
        "With a tape measure, how many meters would the longest dimension of the {subject} be?",
        "Quick question: what's the longest dimension of the {subject}, in meters?",
        "I need to ship the {subject}. What is its largest dimension, in meters?",
        "A robot has to carry the {subject}. How many meters is its longest dimension?",
    ),
    novel=(
        "Size up the {subject}: its biggest measurement comes to how many meters?",
        "Put a figure in meters on the greatest dimension of the {subject}.",
        "My roommate is selling the {subject}. Its largest measurement, in meters?",
        "To how many meters does the {subject} stretch along its biggest extent?",
        "Gauge the {subject} from end to end on its greatest dimension, in meters.",
    ),
)
