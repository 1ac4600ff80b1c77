"""How people write numbers, dates, times and gaps, as patterns that ignore case."""

# The kinds of cell. A measure is a number with a unit. The values are those from NUMBER on.
EMPTY, GAP, WORD, NUMBER, MEASURE, DATE, TIME = range(7)

END = "\x1e"  # a cell that marks the end of a row
COMMENT = r"#(\s.*|#.*)?|%(\s.*)?"
MISSING = rf"{END}?|n/?a|#n/a|nan|null|<na>"  # "None", "NC" or "-" can name a category
_MISSING_VALUE = (
    rf"{MISSING}|n\.?/?[adc]\.?|s[./]o\.?|-nan|nat|none|missing|manquant|[-–—?.…*:]{{1,7}}"
    r"|#(n/d|div/0|value|valeur|ref|num|nombre|name|nom|null)[!?]?|err:\d{3}"
)
SPACES = " \u00a0\u202f\u2009"
NUMBERS = {  # by decimal mark
    mark: rf"[-+−–(]?(?:[1-9]\d?\d?(?:[{other}'’{SPACES}]\d{{3}})+(?:[{mark}]\d*)?"
    rf"|(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?)[-)]?"
    for mark, other in (".,", ",.")
}
_NUMBER, _SYMBOL = "|".join(NUMBERS.values()), "[a-z%$¢-ӿ€₹‰℃Ω⁻]"
WITH_UNIT = (
    rf"(?P<sign>[-+−(]?)(?P<before>[a-z]?[a-z]?[$€£¥₹]|eur|usd|chf|gbp|)[{SPACES}]*"
    rf"(?P<number>{_NUMBER})[{SPACES}]*"
    rf"(?P<after>(?:/?{_SYMBOL}(?:[ /]?{_SYMBOL}|\.|[/^-]\d+)*\d?)?)(?P<end>\)?)"
)
MONTHS = "jan f[eé][bv] mar a[pv]r ma[yi] jui?n jui?l a[ou][guû] sep oct nov d[eé]c"
_ENDINGS = "r?uary|[vr]ier|ch|il|let|ust|(?:t?em|o)b(?:er|re)|[eyrsltv]"
_NAME = f"(?:{MONTHS.replace(' ', '|')})(?:{_ENDINGS})?"
_MONTH = rf"(?P<month>\d\d?|{_NAME})\.?"
_CLOCK = (
    r"(?P<hour>\d{1,6})(?::| ?h ?)(?P<minute>\d\d)(?::(?P<second>\d\d))?"
    rf"(?:[.,](?P<fraction>\d{{1,9}}))?(?:[{SPACES}]?(?P<half>[ap])\.?m\.?)?"
)
_AT = rf"(?:(?:t|,? +){_CLOCK} ?(?:z|utc|gmt|(?P<sign>[-+])(?P<zone>\d\d):?(?P<part>\d\d)?)?)?"
DATES = (
    rf"(?P<year>\d{{4}})[-/. ]{_MONTH}[-/. ](?P<day>\d\d?){_AT}",
    rf"(?P<lead>\d\d?)[-/. ]{_MONTH}[-/. ](?P<year>\d{{4}}|\d\d){_AT}",
    rf"{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}}){_AT}",
    rf"(?P<year>\d{{4}})(?:[-/m]{_MONTH}|[- ]?[qt](?P<quarter>\d))",
    rf"{_MONTH}[-/ ](?P<year>\d{{4}})",
    rf"(?P<month>{_NAME})\.?-(?P<year>\d\d)",
)
TIMES = (rf"(?P<sign>-)?(?:(?P<day>\d{{1,5}}) days?,? )?{_CLOCK}",)
KINDS = {EMPTY: f"{END}?", GAP: _MISSING_VALUE, NUMBER: _NUMBER}  # the first that fits is taken
KINDS |= {TIME: TIMES[0], DATE: "|".join(DATES), MEASURE: WITH_UNIT}
