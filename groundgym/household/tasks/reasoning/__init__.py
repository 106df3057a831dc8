"""Touch the one thing that a text implies."""

from groundgym.household.tasks.reasoning.drink import DRINK
from groundgym.household.tasks.reasoning.snack import SNACK
from groundgym.household.tasks.reasoning.sofa import SOFA
from groundgym.household.tasks.reasoning.trash import TRASH

TOPICS = {"select_drink": DRINK, "select_snack": SNACK, "select_trash": TRASH, "select_sofa": SOFA}
