"""Bake a pastry and make coffee, in either order."""

from groundgym.household.home.rooms import Home
from groundgym.household.tasks.appliances.bake_bread import BakeBread
from groundgym.household.tasks.errands import Errand, Together
from groundgym.household.tasks.prepare_coffee import Coffee


def coffee_and_pastry(home: Home) -> Errand:
    coffee = Coffee(home)  # Its kitchen needs a whole wall, and its expert ends with a full hand.
    return Together(BakeBread(home), coffee)
