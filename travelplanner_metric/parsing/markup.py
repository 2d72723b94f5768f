"""Takes Markdown, emojis and filler out of a value."""

import re

# Of a value that is copied into others, such as a city. Without a bound, a plan could be far longer than its text.
LONGEST_VALUE = 200
EMOJI = "\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff"
_BRACKETED = r"\([^()]*(?:\([^()]*\)[^()]*)*\)|\[[^\[\]]*\]"
BRACKETS = re.compile(rf" (?:{_BRACKETED})|{_BRACKETED}")  # with " ?" in front, `re` would try every position

_LINK = re.compile(r"\[([^\[\]]+)\]\((?:https?:|www\.|#)[^()\s]*\)")
_EMPHASIS = re.compile(r"[*_`](?:(?<=\*)\*|(?<=_)_|(?<=`)|(?<![\w\\].)(?=[^\s*_])|(?<=[^\s\\*_].)(?!\w))")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_EMOJI = re.compile(f"[{EMOJI}]")
_EDGE_EMOJIS = re.compile(rf"^[{EMOJI} ]+|(?<![{EMOJI} ])[{EMOJI} ]+$")
_NOTHING = re.compile(
    r"""[\s"'(\[*_]{0,6}(?:
        [-–—−/.]{0,3}[\s"'*_]{0,4}(?:$|[(\[\]),;]|\.$)
        | (?i:n/?a|n\.a\.|none|null|nil|nothing|skip(?:ped)?|tbd)(?:\s?(?:$|[-–—(\[\]),;:.*_"]|'(?!s))|\ [a-z])
        | (?i:not\ (?:applicable|available|needed|required|necessary|specified|included|planned|provided|mentioned))\b
        | (?i:no\ (?:specific\ |more\ |further\ |additional\ )?
            (?:accomm?odation|attraction|breakfast|lunch|dinner|meal|restaurant|need|time|overnight|stay|hotel|activit))
    )""",
    re.VERBOSE,
)
_AROUND_A_PRICE = (
    r"[\s*~≈()$€£x×=+/@.,:-]|usd|dollars?|approx(?:imately)?|about|around|total|estimated|for|per|each|person|people"
    r"|nights?|rooms?"
)
_PRICE = re.compile(rf"(?:{_AROUND_A_PRICE}){{0,12}}\d(?:\d|{_AROUND_A_PRICE}){{0,80}}", re.IGNORECASE)


def any_word(*patterns: str) -> str:
    """A pattern for any of these at the start of a word. Unlike with `\\b`, `re` can skip to their first letters."""
    return "(?:{})".format("|".join(rf"{pattern[0]}(?<!\w.){pattern[1:]}" for pattern in patterns))


def without_brackets(text: str) -> str:
    return BRACKETS.sub("", text) if "(" in text or "[" in text else text


def unmarked(text: str) -> str:
    """The text as Markdown would show it, without emojis at its ends."""
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    if "*" in text or "_" in text or "`" in text:
        text = _EMPHASIS.sub("", text)
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text)
    if not text.isascii() and _EMOJI.search(text):
        text = _EDGE_EMOJIS.sub("", text)
    return text.strip()


def is_price(text: str) -> bool:
    """`12`, `about $12`, `2 nights x 40 USD` and the like, with no name."""
    return bool(_PRICE.fullmatch(text))


def says_nothing(text: str) -> bool:
    """`-`, `N/A`, `None (flying home)` and the like."""
    if text == "-":
        return True
    if text.startswith(("(", "[")) and BRACKETS.sub("", text).strip(" .") and not _NOTHING.match(text[1:]):
        return False  # a remark, and then a name
    return bool(_NOTHING.match(text))
