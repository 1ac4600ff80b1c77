"""The lesson on random recurrent networks."""

from ui.site.lessons.lesson import Lesson, Step

LESSON = Lesson(
    "Random networks: from analogue to binary",
    [
        Step(
            "A low gain",
            "Each neuron adds up many random inputs into a potential u, then squashes it into an "
            "activation x. With a gentle squashing, g = 0.5, what is the shape of the law of x?",
            ["A bell", "Flat", "Two peaks"],
            0,
            "ensemble",
            {"g": 0.5},
            "Compare the two histograms, and find the kurtosis on its scale.",
            "A sum of many random terms is Gaussian, and at low gain the transfer function is "
            "nearly straight where the potentials fall. So x keeps the bell: its kurtosis is 2.6, "
            "close to a Gaussian's.",
        ),
        Step(
            "A high gain",
            "Now raise the gain to g = 12. Which law changes its shape: that of the potentials u, "
            "or that of the activations x?",
            ["That of u", "That of x", "Both"],
            1,
            "ensemble",
            {"g": 12},
            "Pin the result, then drag the gain down and up again.",
            "The potentials are still a sum of many terms, so they stay Gaussian. But the transfer "
            "function is now nearly a step, and sends almost all of them to its two ends. The "
            "kurtosis of x is 1.06, close to the least possible, which is that of a coin toss.",
        ),
        Step(
            "The threshold",
            "Back at the usual gain, half of the activity is on. What does a mean threshold of "
            "θ̄ = 0.2 do?",
            ["More neurons are on", "Nothing: the network makes up for it", "Fewer neurons are on"],
            2,
            "ensemble",
            {"theta_bar": 0.2},
            "Watch the centre of u, then M1 and the skewness.",
            "The threshold is subtracted from every potential, so the bell of u moves to −0.2. "
            "The mean activation falls to 0.37, and the law of x leans, with a skewness of 0.55.",
        ),
        Step(
            "How soon it settles",
            "The networks start from uniform activations. How many steps does the law of x take "
            "to settle?",
            ["About two", "About twenty", "It never does"],
            0,
            "ensemble",
            {"t_m": 1},
            "Raise the measurement time one step at a time, and read M2.",
            "In the mean field, M2 is 0.420 after one step, 0.428 after two and 0.429 in the end. "
            "The law forgets its start almost at once, although each network is still moving.",
        ),
        Step(
            "Small networks",
            "The mean field describes infinitely many neurons. Is its mean activation M1 still "
            "right with N = 5?",
            ["Yes, within the errors", "Close, but measurably off", "Not even close"],
            1,
            "ensemble",
            {"theta_bar": 0.2, "n_neurons": 5, "networks": 50_000},
            "Compare the two values of M1, in units of the standard error. Then look at u.",
            "The simulation gives M1 = 0.376 ± 0.001 and the mean field 0.367. The gap is small, "
            "yet many standard errors wide: a few neurons feed back on their own fixed weights, "
            "which the theory ignores. The histogram of u shows more: it is no longer Gaussian.",
        ),
        Step(
            "Two states",
            "With a positive mean weight, J̄ = 2, activity breeds activity. The threshold is set "
            "to balance it exactly. What do the networks do?",
            ["All stay half active", "All switch on", "Some switch on and the others off"],
            2,
            "ensemble",
            {"theta_bar": 1, "sigma_j": 0.5, "j_bar": 2},
            "Look at the histogram of u under its curve, and at the error of M1.",
            "The balance is unstable. The mean field sits on it, but chance tips each finite "
            "network one way or the other. All its neurons then say the same thing, so the error "
            "of M1 grows to 0.03: it is networks that count, not neurons.",
        ),
        Step(
            "One network",
            "The law over many networks is calm at any gain. What does a single network do at "
            "g = 10?",
            ["It comes to rest", "It repeats a cycle", "It is chaotic"],
            2,
            "dynamics",
            {"g": 10, "seed": 1},
            "Drag the gain down, and watch the regime and the eigenvalues.",
            "The eigenvalues of the Jacobian fill a disc that grows with the gain. For a large "
            "network it crosses the unit circle at g = 5.14; in this small one, a stray eigenvalue "
            "is out by g = 3.77. Far beyond that, the Lyapunov exponent is positive: nearby starts "
            "drift apart, while the histograms stand still.",
        ),
    ],
)
