"""The sheets for a class and their worked keys: pages to print, and the same as LaTeX."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from ...backprop import Exercise, Step
from .. import mathml
from ..diagram import weight_name
from ..latex import escape_latex, to_latex
from ..numbers import significant
from ..stepper import moves
from ..stepper.formulas import Formulas
from .worksheet import STYLE, statement, worksheet

Working = list[tuple[str, list[str]]]  # each phase's name, and its worked lines

_NAME_LINE = "Name: " + "." * 50
_BLANK = "." * 20
_PAGE_STYLE = """
@page { size: A4; margin: 14mm; }
body { max-width: 182mm; margin: auto; font: 10pt/1.35 sans-serif; }
section { break-after: page; }
h1 { font-size: 14pt; }
h2 { margin: 0.6em 0 0; font-size: 10pt; break-after: avoid; }
.worksheet input { border: 1px solid #777; border-radius: 0.2em; }
.key { columns: 2; font-size: 9pt; }
.key math { font-family: inherit; }
.key mi { font-style: italic; }
.key p { margin: 0.25em 0; padding-left: 1em; text-indent: -1em; break-inside: avoid; }
.key .worked math:last-child { font-weight: 700; }
"""
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=18mm]{geometry}
\usepackage{amsmath,color,multicol}
\pagestyle{empty}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\renewcommand{\arraystretch}{1.3}
\begin{document}
\raggedright
"""


def class_pack(exercises: Sequence[Exercise]) -> bytes:
    """A ZIP file of sheets and keys, each with a page per student, as HTML and as LaTeX."""
    solved = [(exercise, _working(exercise.step)) for exercise in exercises]
    files = {
        "sheets.html": _html("Sheets", map(_html_sheet, exercises)),
        "keys.html": _html("Keys", (_html_key(*each) for each in solved)),
        "sheets.tex": _latex(map(_latex_sheet, exercises)),
        "keys.tex": _latex(_latex_key(*each) for each in solved),
    }
    pack = io.BytesIO()
    with zipfile.ZipFile(pack, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return pack.getvalue()


def _title(exercise: Exercise, what: str) -> str:
    shape = "-".join(map(str, exercise.step.mlp.shape))
    return f"{what}: student {exercise.student} ({shape}, {exercise.difficulty})"


def _working(step: Step) -> Working:
    formulas, lines = Formulas(step, digits=5), dict[str, list[str]]()
    for move in moves.moves_of(step.mlp.shape)[1:-1]:
        lines.setdefault(moves.PHASES[move.phase], []).extend(formulas.explain(move)[2])
    return list(lines.items())


def _html(title: str, pages: Iterable[str]) -> str:
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
        f"<style>{STYLE}{_PAGE_STYLE}</style>\n"
        + "".join(f"<section>{page}</section>\n" for page in pages)
    )


def _html_heading(exercise: Exercise, what: str) -> str:
    return f"<h1>{escape(_title(exercise, what))}</h1><p>{escape(statement(exercise))}</p>"


def _html_sheet(exercise: Exercise) -> str:
    heading = _html_heading(exercise, "Backpropagation by hand")
    return f"{heading}<p>{_NAME_LINE}</p>{worksheet(exercise)}"


def _html_key(exercise: Exercise, working: Working) -> str:
    lines = "".join(f"<h2>{phase}</h2>{''.join(lines)}" for phase, lines in working)
    return f'{_html_heading(exercise, "Key")}<div class="key">{lines}</div>'


def _latex(pages: Iterable[str]) -> str:
    return _PREAMBLE + "\n\\newpage\n".join(pages) + "\n\\end{document}\n"


def _latex_heading(exercise: Exercise, what: str) -> str:
    title, text = map(escape_latex, (_title(exercise, what), statement(exercise)))
    return f"\\section*{{{title}}}\n{text}\n\n"


def _latex_sheet(exercise: Exercise) -> str:
    mlp = exercise.step.mlp
    cells = [
        [f"layer {layer}, cell {cell + 1}", *[_BLANK] * 3]
        for layer, count in enumerate(mlp.shape[1:], start=1)
        for cell in range(count)
    ]
    weights = [
        [weight_name((layer, i, j), mlp.shape), significant(float(w[i, j])), _BLANK, _BLANK]
        for layer, w in enumerate(mlp.weights)
        for i, j in np.ndindex(w.shape)
    ]
    parts = [
        _NAME_LINE,
        _latex_diagram(exercise.step),
        to_latex(["Cell", *"syδ"], cells),
        f"\\medskip $E$ = {_BLANK}\\medskip",
        to_latex(["Weight", "w", "∂E/∂w", "New w"], weights),
    ]
    return _latex_heading(exercise, "Backpropagation by hand") + "\n\n".join(parts)


def _latex_diagram(step: Step) -> str:
    """In points. Under each layer but the last is the constant 1."""
    shape, width, height, radius = step.mlp.shape, 440, 145, 10
    xs = np.linspace(50, width - 20, len(shape))
    ys = [
        [85 + 44 * ((count - 1) / 2 - i) for i in range(count)] + [0] * (layer < len(shape) - 1)
        for layer, count in enumerate(shape)
    ]

    def put(point: complex, content: str) -> str:
        return f"\\put({point.real:.1f},{point.imag:.1f}){{{content}}}"

    def label(point: complex, text: str, side: str = "") -> str:
        boxed = f"\\colorbox{{white}}{{{escape_latex(text)}}}"
        return put(point, f"\\makebox(0,0){side}{{{boxed}}}")

    edges, labels = [], []
    for layer, w in enumerate(step.mlp.weights):
        for i, j in np.ndindex(w.shape):
            start, end = complex(xs[layer], ys[layer][j]), complex(xs[layer + 1], ys[layer + 1][i])
            rim = radius * (end - start) / abs(end - start)
            points = start + rim, (start + end) / 2, end - rim
            edges.append("\\qbezier" + "".join(f"({p.real:.1f},{p.imag:.1f})" for p in points))
            labels.append(label(start + 0.24 * (end - start), significant(float(w[i, j]))))
    for layer, column in enumerate(ys):
        for i, y in enumerate(column):
            centre = complex(xs[layer], y)
            if i == shape[layer]:
                labels.append(label(centre, "1"))
            elif layer == 0:
                given = f"x{'₁₂₃'[i]} = {significant(step.states[0][i])}"
                labels.append(label(centre - radius - 2, given, "[r]"))
            elif layer == len(shape) - 1:
                labels.append(label(centre + radius + 2, f"c = {step.target[i]:g}", "[l]"))
            labels.append(put(centre, f"\\circle{{{2 * radius}}}"))
    opening = f"{{\\scriptsize\\fboxsep=1pt\\begin{{picture}}({width},{height + 15})(0,-15)"
    return "\n".join([opening, *edges, *labels, "\\end{picture}}"])


def _latex_key(exercise: Exercise, working: Working) -> str:
    phases = "\n".join(
        f"\\textbf{{{escape_latex(phase)}}}\\nopagebreak\n\n"
        + "".join(f"{mathml.to_latex(line)}\n\n" for line in lines)
        for phase, lines in working
    )
    columns = f"\\begin{{multicols}}{{2}}\\small\n{phases}\\end{{multicols}}"
    return _latex_heading(exercise, "Key") + columns
