"""The list of pages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    path: str
    title: str

    @property
    def script(self) -> str:
        return script_of(self.path)


def script_of(path: str) -> str:
    return f"pages/{path.replace('-', '_')}.py"


SECTIONS = {
    "": [
        Page("home", "Neurarium"),
        Page("lessons", "Lessons"),
        Page("lesson-editor", "Write a lesson"),
    ],
    "Random networks": [
        Page("ensemble", "Ensemble"),
        Page("published", "Published results"),
        Page("dynamics", "Dynamics"),
    ],
    "Backpropagation": [
        Page("backprop", "One step"),
        Page("exercise", "By hand"),
        Page("training", "Training"),
    ],
    "Model selection": [
        Page("bic", "BIC"),
        Page("identifiability", "Identifiability"),
        Page("your-data", "Your data"),
    ],
}


def lab_of(path: str) -> str:
    """The name of the section that has this page, or "" if it is in none."""
    return next((lab for lab, pages in SECTIONS.items() if path in [p.path for p in pages]), "")
