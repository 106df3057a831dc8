"""The sentences of the questions that count."""

from dataclasses import replace

from groundgym.envs.questions.wordings.voice import Wordings

COUNT = Wordings(
    familiar=(
        "How many {group:s} are there?",
        "How many {group:s}?",
        "Count the {group:s}.",
        "Number of {group:s}?",
        "How many {group:s} do you see?",
        "What is the number of {group:s} in the {view}?",
        "How many {group:s} does this {view} show?",
        "Tell me how many {group:s} are in the scene.",
        "Give the total number of {group:s}.",
        "Can you count the {group:s} for me?",
        "Look at the {view} and count every {group}.",
        "In this {view}, how many {group:s} can be seen?",
        "I need a count of the {group:s} here.",
        "Find all the {group:s}. How many are there?",
        "The scene contains how many {group:s}?",
        "Please report how many {group:s} appear in the {view}.",
        "If you counted only the {group:s}, what would you get?",
        "I'm taking inventory. How many {group:s} should I write down?",
        "Quick question: how many {group:s} are visible?",
        "Ignoring everything else, how many {group:s} are present?",
    ),
    novel=(
        "Tally up the {group:s}.",
        "What do the {group:s} come to, all told?",
        "Suppose I collected each {group} shown. How many would I end up with?",
        "State the quantity of {group:s} on display.",
        "My friend and I disagree about how many {group:s} this {view} has. Settle it for us.",
    ),
)
VIDEO_COUNT = replace(COUNT, note="Count each object once, however many frames show it.")

COUNT_RELATION = Wordings(
    familiar=(
        "How many {group:s} are {relation:of} the {anchor}?",
        "How many {group:s} {relation:of} the {anchor}?",
        "Count the {group:s} that are {relation:of} the {anchor}.",
        "Number of {group:s} {relation:of} the {anchor}?",
        "How many {group:s} do you see {relation:of} the {anchor}?",
        "What is the number of {group:s} located {relation:of} the {anchor}?",
        "Find the {anchor}. How many {group:s} are {relation:of} it?",
        "Tell me how many {group:s} sit {relation:of} the {anchor}.",
        "Give the total number of {group:s} positioned {relation:of} the {anchor}.",
        "Can you count the {group:s} {relation:of} the {anchor} for me?",
        "Look at the {anchor}, then count every {group} that is {relation:of} it.",
        "In this {view}, how many {group:s} lie {relation:of} the {anchor}?",
        "I need a count of the {group:s}, but only those {relation:of} the {anchor}.",
        "Of all the {group:s}, how many are {relation:of} the {anchor}?",
        "The {anchor} is your reference. How many {group:s} stand {relation:of} it?",
        "Please report how many {group:s} are placed {relation:of} the {anchor}.",
        "If you counted only the {group:s} {relation:of} the {anchor}, what would you get?",
        "See the {anchor}? I'd like to know how many {group:s} are {relation:of} it.",
        "Quick question: how many of the {group:s} are {relation:of} the {anchor}?",
        "Consider what is {relation:of} the {anchor}. How many {group:s} does that include?",
    ),
    novel=(
        "Tally up the {group:s} found {relation:of} the {anchor}.",
        "Keeping just the ones {relation:of} the {anchor}, what do the {group:s} come to?",
        "Suppose I collected each {group} {relation:of} the {anchor}. How many would I have?",
        "State the quantity of {group:s} situated {relation:of} the {anchor}.",
        "My friend can't tell how many {group:s} are {relation:of} the {anchor}. Help them out.",
    ),
)

# "Yes" always means that the first group is the larger. The two may share objects.
COMPARE_COUNT = Wordings(
    familiar=(
        "Are there more {first:s} than {second:s}?",
        "More {first:s} than {second:s}?",
        "Are there fewer {second:s} than {first:s}?",
        "Do the {first:s} outnumber the {second:s}?",
        "Is the number of {first:s} greater than the number of {second:s}?",
        "Is the number of {second:s} less than the number of {first:s}?",
        "Does the {view} show more {first:s} than {second:s}?",
        "Do you see fewer {second:s} than {first:s}?",
        "Count the {first:s} and the {second:s}. Is the first count higher?",
        "Count the {second:s}, then the {first:s}. Is the second count higher?",
        "Tell me whether the scene has more {first:s} than {second:s}.",
        "Are the {second:s} outnumbered by the {first:s}?",
        "Would you say that there are more {first:s} than {second:s} here?",
        "Compared with the {second:s}, are the {first:s} more numerous?",
        "In this {view}, are {first:s} more common than {second:s}?",
        "Is it true that the scene contains fewer {second:s} than {first:s}?",
        "I think there are more {first:s} than {second:s}. Am I right?",
        "Check whether the count of {first:s} exceeds the count of {second:s}.",
        "I'm taking inventory. Do we have more {first:s} than {second:s}?",
        "Quick question: are {second:s} rarer than {first:s} in this {view}?",
    ),
    novel=(
        "Does the tally of {first:s} beat the tally of {second:s}?",
        "If I listed the {second:s} and then the {first:s}, would the latter total be greater?",
        "Are {second:s} in shorter supply than {first:s}?",
        "Taking the {first:s} and the {second:s} in turn, do the former reach the higher sum?",
        "My friend claims to spot more {first:s} than {second:s}. Is that correct?",
    ),
)
