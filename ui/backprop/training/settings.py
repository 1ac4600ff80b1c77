"""The settings of /training. Each data set comes with a network and a rate that learn it."""

from core.backprop import limits
from core.limits import SEED, Range
from ui.kit.fields import Choice, Number, Several, Slider, Text, Toggle
from ui.kit.settings import Settings
from ui.labs.backprop import fields

OWN = "own"
_DATASETS = {  # label, hidden layers, rate
    "circle": ("Circle", (4, 2), 0.02),
    "xor": ("XOR", (4, 2), 0.03),
    "gaussians": ("Two Gaussians", (), 0.003),
    "moons": ("Moons", (6, 3), 0.03),
    "spiral": ("Spiral", (8, 8, 8), 0.03),
    "wave": ("Wave (1-D regression)", (6,), 0.03),
    "bumps": ("Bumps (2-D regression)", (8, 4), 0.03),
    "iris": ("Iris (three classes)", (4,), 0.01),
    OWN: ("Your own table", (8,), 0.01),
}

SETTINGS = Settings(
    "training",
    dataset=Choice(
        "Data",
        "circle",
        {name: label for name, (label, _, _) in _DATASETS.items()},
        sets={
            name: {"hidden": hidden, "rate": rate, "activation": "tanh", "features": ()}
            for name, (_, hidden, rate) in _DATASETS.items()
        },
        help="Choosing data also sets a network and a rate that suit it.",
    ),
    task=Choice(
        "Target",
        "auto",
        {"auto": "By its type", "regression": "A number", "classes": "Classes"},
    ),
    hidden=Text(
        "Hidden layers",
        (4, 2),
        lambda text: fields.check_hidden(fields.read_counts(text)),
        lambda hidden: ",".join(map(str, hidden)),
        help="The units in each: up to 6 layers of up to 16. Leave it empty for none.",
    ),
    activation=fields.activation("tanh"),
    rate=fields.rate(0.02),
    batch_size=Slider(
        "Batch size",
        10,
        limits.PAGE_BATCH_SIZE,
        stops=(1, 2, 5, 10, 20, 50, 100, 250, 1000, 5000),
        help="1 is online learning; as many as there are training points is full batch.",
    ),
    noise=Slider("Noise", 0.05, limits.NOISE, step=0.01, track=(0, 0.5)),
    features=Several(
        "Extra inputs", (), {"squares": "Squares", "product": "Product", "sines": "Sines"}
    ),
    n=Slider("Points n", 500, limits.PAGE_POINTS, stops=(20, 50, 100, 200, 500, 1000, 2000, 5000)),
    test_share=Slider("Share kept for the test", 0.5, limits.TEST_SHARE, step=0.05),
    loss=Choice("Error for classes", "cross_entropy", fields.LOSSES),
    momentum=Slider("Momentum μ", 0.0, limits.MOMENTUM, step=0.01, track=(0, 0.99)),
    weight_decay=Slider(
        "Weight decay λ", 0.0, limits.WEIGHT_DECAY, stops=(0, 1e-4, 0.001, 0.01, 0.1, 1, 10)
    ),
    steepness=fields.STEEPNESS,
    epochs=Number("Epochs", 1000, limits.PAGE_EPOCHS),
    every=Number(
        "Epochs per frame",
        5,
        Range(1, 1000, whole=True),
        help="The first ten epochs have a frame each. Long runs are sampled more sparsely.",
    ),
    seed=Number("Seed", 0, SEED, help="Draws the data, the split, the weights and the batches."),
    show_test=Toggle("Show the test points", False),
    sharp=Toggle("Show classes without shading", False),
)


def resized(hidden: tuple[int, ...], action: str) -> tuple[int, ...]:
    """The hidden layers after one of `RESIZING`, within the limits."""
    if action == "more_layers":
        return (*hidden, hidden[-1] if hidden else 4)[: int(limits.PAGE_HIDDEN_LAYERS.high)]
    if action == "fewer_layers":
        return hidden[:-1]
    change = 1 if action == "more_units" else -1
    return tuple(size + change if size + change in limits.PAGE_CELLS else size for size in hidden)


RESIZING = {
    "fewer_layers": ("− layer", "Remove the last hidden layer"),
    "more_layers": ("+ layer", "Add a hidden layer"),
    "fewer_units": ("− unit", "Remove a unit from each hidden layer"),
    "more_units": ("+ unit", "Add a unit to each hidden layer"),
}
