"""What the recurrent lab accepts."""

from ..limits import Range

NETWORK = {
    "g": Range(0, 1000),
    "theta_bar": Range(-100, 100),
    "sigma_j": Range(0, 100),
    "sigma_theta": Range(0, 100),
    "j_bar": Range(-100, 100),
    "n_neurons": Range(2, 1_000_000, whole=True),
}
T_M = Range(1, 10_000, whole=True)
READING_TIME = Range(0, T_M.high, whole=True)  # an ensemble can be read at its start too
NETWORKS = Range(2, 10_000_000, whole=True)  # one network gives no standard error

MAX_VALUES_READ = 50_000_000
MAX_DRAWS_PER_NETWORK = 100_000_000

# What the pages accept: a server is shared. A second is about 10¹⁰ operations of `Plan`.
PAGE_N_NEURONS = Range(2, 10_000, whole=True)
PAGE_T_M = Range(0, 1000, whole=True)
PAGE_NETWORKS = Range(2, 1_000_000, whole=True)
PAGE_DRAWS_PER_NETWORK = 10_000_000
PAGE_OPERATIONS = 50_000_000_000
