"""The one setting of the published results."""

from core.limits import SEED
from ui.kit.fields import Number
from ui.kit.settings import Settings

SETTINGS = Settings("published", seed=Number("Seed", 0, SEED))
