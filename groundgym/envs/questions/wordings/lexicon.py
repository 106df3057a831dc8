"""Synonyms. Each entry has the familiar ones, plainest first, and those kept for the novel split.

Those of a tabletop object's attributes are all known to the reader of replies.
"""

Synonyms = tuple[tuple[str, ...], tuple[str, ...]]


def _table(**entries: str) -> dict[str, Synonyms]:
    """From "familiar, familiar; novel, novel"."""

    def listed(text: str) -> tuple[str, ...]:
        return tuple(word.strip() for word in text.split(",") if word)

    parts = {key.replace("_", " "): text.partition(";") for key, text in entries.items()}
    return {key: (listed(familiar), listed(novel)) for key, (familiar, _, novel) in parts.items()}


TABLETOP = _table(
    object="object, thing; item",
    cube="cube, block; box",
    sphere="sphere, ball",
    small="small, little; tiny",
    large="large, big",
    metal="metal, shiny; metallic",
    rubber="rubber, matte",
    gray="gray; grey",
)
# None could be taken for another item of the catalogue.
HOUSEHOLD = _table(
    trash_bin="trash bin, garbage bin; rubbish bin",
    office_chair="office chair, desk chair; swivel chair",
    potted_plant="potted plant, houseplant; pot plant",
    cardboard_box="cardboard box, shipping box; packing box",
    suitcase="suitcase; travel case",
    mug="mug, coffee mug; cup",
    coffee_machine="coffee machine, coffee maker",
    frying_pan="frying pan, skillet",
    gift_box="gift box, present; wrapped gift",
    laptop="laptop, laptop computer; notebook computer",
    microwave="microwave, microwave oven",
    teddy_bear="teddy bear, teddy; stuffed bear",
    table_lamp="table lamp, desk lamp",
)
VIEWS = _table(image="picture, image; snapshot", video="video, clip; footage")
# Sides of an anchor, in any frame.
SIDES = _table(
    left="to the left of, left of, on the left of; on the left-hand side of, leftward of",
    right="to the right of, right of, on the right of; on the right-hand side of, rightward of",
    front="in front of; to the front of",
    behind="behind, in back of; to the rear of",
    above="above, higher up than; at a greater height than",
    below="below, lower down than; at a lesser height than",
)
# Sides as the camera has them.
RELATIONS = SIDES | _table(
    front="in front of, nearer to the camera than, closer to the camera than; "
    "closer to the viewer than",
    behind="behind, farther from the camera than, farther back than; "
    "more distant from the viewer than",
)
HOPS = _table(
    closest="closest to, nearest to; least distant from",
    farthest="farthest from, furthest from; most distant from",
)
