"""The lesson on backpropagation."""

from ui.site.lessons.lesson import Lesson, Step

LESSON = Lesson(
    "Backpropagation: who is to blame?",
    [
        Step(
            "One linear cell",
            "A linear cell answers −0.5 where it should answer 3. Its inputs are 2 and 1. Which "
            "of their weights will change more?",
            ["The weight of the larger input", "The weight of the smaller input", "Both alike"],
            0,
            "backprop",
            {"preset": "widrow_hoff"},
            "Step forward to the gradients, and compare those of the two weights.",
            "Each gradient is the cell's δ, here −3.5, times the weight's input: −7 and −3.5. The "
            "weight that had more say takes more blame. This is the Widrow–Hoff rule, and one step "
            "takes E from 6.125 to 0.98.",
        ),
        Step(
            "Too large a step",
            "The same cell, with the rate raised to ε = 0.6. What becomes of the error?",
            ["It falls further", "It falls as before", "It rises"],
            2,
            "backprop",
            {"preset": "widrow_hoff", "rate": 0.6},
            "Look at E along the selected weight, and drag the rate.",
            "The gradient gives the slope here, not the distance to the bottom. The step jumps "
            "over the valley and lands higher on its far side: E goes from 6.125 to 41.4.",
        ),
        Step(
            "Hidden cells",
            "A hidden cell has no target of its own. In Mazur's example, how does its δ compare "
            "with those of the outputs?",
            ["It is smaller", "It is about the same", "It is larger"],
            0,
            "backprop",
            {"preset": "mazur"},
            "Walk through the output δ, then the hidden δ, and redo a line on a calculator.",
            "A hidden cell collects the δ of the cells it feeds, through the weights that join "
            "them, and multiplies the sum by its own slope. The outputs have δ = 0.1385 and "
            "−0.0381; the hidden cells only 0.0088 and 0.0100.",
        ),
        Step(
            "One small step",
            "How much of the error does one step remove in that example?",
            ["Nearly all", "About half", "A few hundredths of it"],
            2,
            "backprop",
            {"preset": "mazur"},
            "Go to the end of the example, then press Play.",
            "E goes from 0.2984 to 0.2910. Learning is many small steps, each of them cheap: one "
            "pass forward and one back give every gradient at once.",
        ),
        Step(
            "Vanishing gradients",
            "In a chain of seven sigmoid cells, how does the δ of the first compare with that of "
            "the last?",
            ["About the same", "Seven times smaller", "Thousands of times smaller"],
            2,
            "backprop",
            {"preset": "vanishing"},
            "Read the chain of factors for the first weight.",
            "Each layer multiplies δ by a weight and by the sigmoid's slope, which is at most "
            "0.25. By the first layer it is about 4,400 times smaller, and that layer hardly "
            "learns.",
        ),
        Step(
            "Without a hidden layer",
            "In the XOR data, opposite quarters of the plane share a class. How well does a "
            "network with no hidden layer classify new points?",
            ["No better than chance", "Three times out of four", "Almost perfectly"],
            0,
            "training",
            {"dataset": "xor", "hidden": "", "epochs": 300},
            "Watch the boundary and the test accuracy.",
            "A single cell can only cut the plane with a straight line, and the line that "
            "minimises the error separates nothing: the test accuracy ends at 50%.",
        ),
        Step(
            "With hidden layers",
            "The same data, with two small hidden layers. Can the same rule learn it now?",
            ["No", "Yes"],
            1,
            "training",
            {"dataset": "xor", "epochs": 300},
            "Look at what each hidden unit computes as training goes on.",
            "The first layer learns straight cuts and the next ones combine them, so the test "
            "accuracy reaches 98%. Nobody told the hidden cells what to compute: they only "
            "followed their share of the blame.",
        ),
    ],
)
