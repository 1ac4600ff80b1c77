"""Three guided lessons, one per lab. The tests recompute every number that they state."""

from ui.site.lessons import backpropagation, networks, selection

LESSONS = {
    "networks": networks.LESSON,
    "backpropagation": backpropagation.LESSON,
    "selection": selection.LESSON,
}
