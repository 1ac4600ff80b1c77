"""The lesson on choosing the number of hidden units."""

from ui.site.lessons.lesson import Lesson, Step

_STUDY = {"study": "true", "sizes": "50,200,800", "replicates": 100}

LESSON = Lesson(
    "Model selection: counting hidden units",
    [
        Step(
            "The best fit is not the answer",
            "A network of three units made these 400 noisy points. Among networks of one to six "
            "units, which fits them most closely?",
            ["Three units", "Six units"],
            1,
            "bic",
            {"n": 400, "k": 6},
            "Compare the fit with the true curve, and look at the likelihood of each k.",
            "A larger network can do all that a smaller one can, and fit some noise as well, so "
            "the likelihood is highest at k = 6. It cannot choose the size by itself.",
        ),
        Step(
            "A price per unit",
            "BIC charges for each parameter. With the same 400 points, which k does it choose?",
            ["Two", "Three", "Six"],
            1,
            "bic",
            {"n": 400},
            "In the bars, compare what each unit gains with what it costs.",
            "Each unit costs 9 in log-likelihood. The third gains 12, because it is really "
            "there. No later unit earns its price, so k̂ = 3.",
        ),
        Step(
            "Too few points",
            "With only 25 points, which way does BIC err?",
            ["Too few units", "Too many units"],
            0,
            "bic",
            {"n": 25},
            "Press Play, and watch k̂ as the points arrive.",
            "Here it chooses k̂ = 2: so few points cannot show that the third unit is worth its "
            "price. A true unit's gain grows like n and its price only like ln n, so the gain "
            "wins in the end.",
        ),
        Step(
            "BIC against AIC",
            "AIC charges a fixed price, whatever n. Over 100 samples of 800 points, which "
            "criterion finds the three units more often?",
            ["BIC", "AIC", "Both always do"],
            0,
            "bic",
            _STUDY,
            "In the charts of BIC and AIC, compare the solid curves: the share of right choices.",
            "BIC is right in more than 95% of the samples, and AIC in about half. A spare "
            "unit always gains a little from the noise, and that gain does not fade with n. Only "
            "a price that grows without limit can outlast it.",
        ),
        Step(
            "Too high a price",
            "Then why not let the price grow in proportion to n? What is chosen with 20,000 "
            "points?",
            ["Too few units", "Three units", "Too many units"],
            0,
            "bic",
            {"penalty": "linear", "n": 20_000},
            "Read which clause of the hypothesis fails, then lower the exponent α.",
            "It still chooses k̂ = 2. Gain and price now grow at the same pace, so a unit that "
            "does not pay today never will. The theorem needs a penalty that grows, but more "
            "slowly than n.",
        ),
        Step(
            "A faint unit",
            "This teacher has a fourth unit, much smaller than the noise. Does BIC ever find it?",
            ["Never", "Yes, given enough points"],
            1,
            "bic",
            {"teacher": "faint-step", "n": 100},
            "Press Play, and note where k̂ makes its last jump.",
            "BIC chooses k̂ = 3 at n = 100, and k̂ = 4 at n = 20,000. Consistency promises the "
            "right answer in the end, and says nothing of how long that takes.",
        ),
        Step(
            "Why this needs a theorem",
            "The truth has one unit, and we fit two. How many settings of the parameters give "
            "exactly the true function?",
            ["One", "Two, by swapping the units", "Infinitely many"],
            2,
            "identifiability",
            {"topic": "valley"},
            "Drag the second height: the parameters move and the curve does not.",
            "Twin units can share the true height in any proportion, and a silent unit can have "
            "any weight. The likelihood has flat valleys instead of a peak, so the usual χ² "
            "argument fails, and the consistency of BIC needs a proof of its own.",
        ),
    ],
)
