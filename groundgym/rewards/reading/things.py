"""The words that name an object, and their synonyms."""

import re

COLOURS = (
    "red|green|blue|yellow|cyan|purple|brown|gr[ae]y|orange|pink|black|white|teal|turquoise"
    "|magenta|violet|gold|silver"
)
SHAPE = r"(?:cube|block|box|sphere|ball|cylinder)"
LOOK = r"(?:small|tiny|little|large|big|metal|metallic|shiny|rubber|matte|colou?red)"
THING = rf"(?:(?:{COLOURS}|{LOOK}),?[- ]){{0,4}}(?:{SHAPE}|one|object|thing)"
_SYNONYMS = """
cube|block|box sphere|ball small|tiny|little large|big metal|metallic|shiny rubber|matte gray|grey
sofa|couch television|tv refrigerator|fridge bookcase|bookshelf rug|carpet
"""
SYNONYMS = {word: group for group in _SYNONYMS.split() for word in group.split("|")}
"""For each word, a pattern for all the words that mean the same."""
_TRAIT = re.compile(rf"\b(?!colou?red)({COLOURS}|{LOOK}|{SHAPE})(?:e?s)?\b")


def traits(text: str) -> frozenset[str]:
    """The colours, sizes, materials and shapes in a text, each in one spelling."""
    return frozenset(SYNONYMS.get(word, word) for word in _TRAIT.findall(text.lower()))
