"""A lesson's words as HTML: plain text, with formulas between dollar signs."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from core.limits import InputError

# As in Pandoc, a formula has no space just inside its signs, so "$5 or $6" is text.
_FORMULA = re.compile(
    r"(?<!\\)\$\$([^$]{1,500})\$\$|(?<!\\)\$(?!\s)([^$]{1,500})(?<![\s\\])\$(?!\d)"
)
# Definitions can grow without end as they expand.
_REFUSED = re.compile(r"\\(def|\w*newcommand|\w*newenvironment|DeclareMath)")
# A formula may say how its symbols are set, and nothing about links, colours or the page.
_ATTRIBUTES = {"accent", "columnalign", "display", "fence", "form", "mathvariant", "stretchy"}


@lru_cache(maxsize=256)
def inline(text: str) -> str:
    words = _FORMULA.split(text)
    html = [_plain(words[0])]
    for display, within, after in zip(words[1::3], words[2::3], words[3::3], strict=True):
        html += [_formula(display or within, "block" if display else "inline"), _plain(after)]
    return "".join(html)


def paragraphs(text: str) -> str:
    """An empty line ends a paragraph."""
    parts = re.split(r"\n\s*\n", text.strip())
    return "".join(f'<p dir="auto">{inline(part)}</p>' for part in parts if part)


def _plain(text: str) -> str:
    return escape(text.replace(r"\$", "$"))


def _formula(latex: str, display: str) -> str:
    problem = InputError(f"has a formula that cannot be read: {latex[:60]}")
    if _REFUSED.search(latex):
        raise problem
    try:
        return _markup(convert_to_element(latex, display=display))
    except Exception:  # the library's errors have no common class
        raise problem from None


def _markup(node: Element) -> str:
    tag = node.tag if re.fullmatch("m[a-z]+", node.tag) else "mrow"
    kept = "".join(f' {n}="{escape(v)}"' for n, v in node.attrib.items() if n in _ATTRIBUTES)
    content = escape(unescape(node.text or "")) + "".join(map(_markup, node))
    return f"<{tag}{kept}>{content}</{tag}>"
