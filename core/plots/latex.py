"""Text and tables as LaTeX that pdflatex compiles with no package. Text stays text."""

import re
import unicodedata
from collections.abc import Sequence

from pylatexenc.latexencode import unicode_to_latex

# The library also spells many signs that need a package. These are the ones that do not.
_IN_PLAIN_LATEX = re.compile(
    "[ -·¹-ňŊ-žΑ-ΡΣ-Ωα-ωϕϵ‐‒-—‖‘’“”†‡•…‰′″⁰-₉€℃ℓ™Ω←-↕↦⇐⇒⇔∀∂∃∇∈∉∏∑−∓∘√∝∞∥∧-∫∼≃≈≠≡≤≥≪≫⊂⊃⊆⊇⊥⋅⟨⟩]"
)
_IN_ANOTHER_FONT = "«»ÐÞðþĄąĐđĘęĮįŊŋŲų"  # which LaTeX can reach by itself
_SAME_AS = str.maketrans({"✓": "√", "✗": "×", "‑": "-", "\u202f": "\xa0", "\u2009": " "})
_ACCENTS = {"\u0304": r"\bar", "\u0302": r"\hat"}


def escape_latex(text: str) -> str:
    """A sign that pdflatex has no letter for, such as a Chinese one, is given by its code."""
    text = re.sub(r"[\t\r\n]", " ", unicodedata.normalize("NFC", text).translate(_SAME_AS))
    return re.sub("(?s)(.)([\u0304\u0302])|[^A-Za-z0-9 .,:;()=+/]", _spell, text)


def to_latex(
    columns: Sequence[str],
    shown: Sequence[Sequence[str]],
    title: str = "",
    notes: Sequence[str] = (),
) -> str:
    """A `tabular`, between its title and its notes."""
    head, *body = (" & ".join(map(escape_latex, row)) + r" \\" for row in (columns, *shown))
    opening = r"\begin{tabular}{l" + "r" * (len(columns) - 1) + "}"
    lines = [rf"\noindent\textbf{{{escape_latex(title)}}}\par\nopagebreak\smallskip\noindent"]
    lines += [opening, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}\par\smallskip"]
    lines += [rf"{{\noindent\raggedright\footnotesize {escape_latex(n)}\par}}" for n in notes if n]
    return "\n".join([*lines, ""])


def _spell(match: re.Match[str]) -> str:
    sign, (letter, accent) = match[0], match.groups()
    if accent:
        return rf"\ensuremath{{{_ACCENTS[accent]}{{\mbox{{{escape_latex(letter)}}}}}}}"
    if not _IN_PLAIN_LATEX.match(sign) or unicodedata.category(sign) in ("Cc", "Cn"):
        return f"{{[U+{ord(sign):04X}]}}"
    spelt = unicode_to_latex(sign, unknown_char_policy="replace", unknown_char_warning=False)
    font = r"\fontencoding{T1}\selectfont" * (sign in _IN_ANOTHER_FONT)
    return f"{{{font}{spelt}}}"  # in braces, even [ and * after a row's end are only text
