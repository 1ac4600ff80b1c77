"""What the backpropagation lab accepts."""

from ..limits import Range

STEEPNESS = Range(0.01, 100)
RATE = Range(0, 1000)
MOMENTUM = Range(0, 0.999)
WEIGHT_DECAY = Range(0, 100)
EPOCHS = Range(0, 10_000_000, whole=True)
BATCH_SIZE = Range(1, 1_000_000_000, whole=True)
CELLS = Range(1, 100_000, whole=True)
MAX_WEIGHTS = 50_000_000

POINTS = Range(10, 10_000_000, whole=True)
NOISE = Range(0, 1)
TEST_SHARE = Range(0, 0.9)
CLASSES = Range(2, 1000, whole=True)

# What the pages accept: a server is shared.
PAGE_RATE = Range(0, 100)
PAGE_HIDDEN_LAYERS = Range(0, 6, whole=True)
PAGE_CELLS = Range(1, 16, whole=True)
PAGE_INPUTS = Range(1, 64, whole=True)
PAGE_CLASSES = Range(2, 12, whole=True)
PAGE_POINTS = Range(10, 5000, whole=True)
PAGE_TABLE_VALUES = 4_000_000
PAGE_EPOCHS = Range(1, 20_000, whole=True)
PAGE_BATCH_SIZE = Range(1, 5000, whole=True)
PAGE_EXAMPLES = 32
PAGE_NUMBER = Range(-1e30, 1e30)
