"""What the selection lab accepts."""

from ..limits import Range

ACTIVATIONS = ("tanh", "logistic")  # the theorem needs φ bounded and smooth

ROWS = Range(3, 2_000_000, whole=True)
INPUTS = Range(1, 20, whole=True)
UNITS = Range(0, 20, whole=True)
VALUE = Range(-1e100, 1e100)  # so that sums of squares stay finite
SIGMA = Range(1e-100, 1e100)

BOUND = Range(0.5, 1e6)
ETA = Range(0.001, 10)
DEFAULT_BOUND = 10.0
DEFAULT_ETA = 0.1
WIDENING_BOUNDS = (DEFAULT_BOUND, 1e2, 1e3, 1e4, 1e5, 1e6)  # when none is given

PENALTY_C = Range(0, 1e6)
PENALTY_POWER = Range(0, 2)

INPUT_DF = Range(3, 1000)  # Student inputs are scaled to unit variance, which needs df > 2
INPUT_LEVELS = Range(2, 1000, whole=True)
REPLICATES = Range(1, 1_000_000, whole=True)
SIZES = Range(1, 1000, whole=True)  # how many sizes one growing sample is read at

SMALLEST_VARIANCE = 1e-10  # of the noise, as a share of y's: a closer fit counts as exact
