"""What a header, a key or a form's field says about its values. The words are in resources/words/labels.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

import regex

from memveil.engine.paths import RESOURCES

LONGEST_LABEL = 80

_MEASURED = frozenset({"Health_Info", "Sensitive_Identity", "Judicial_Record", "Demographic"})
_LEADING = _MEASURED | {"Assets_Income", "ID_Number", "Financial_Account", "Phone"}

_WORD = regex.compile(r"\p{Han}|\p{Lu}++s\b|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}'’]+|#")
_REMARK = re.compile(r"[(\[（【].*?(?:[)\]）】]|$)")
_LANGUAGES = regex.compile(r"[/|\n]|(?<=\p{Han})\s*(?=\p{Latin}{3})|(?<=\p{Latin}{3})\s*(?=\p{Han})")
_PARENT = re.compile(r".*\w\.(?=[^\W\d]{2})", re.DOTALL)
_OF = re.compile(
    r"(?P<thing>.*?(?P<last>[A-Za-z][a-z]*|[A-Z]+))(?:[ _-](?i:of)[ _-](?i:the )?|Of(?=[A-Z]))(?P<owner>.+)"
)
_FILLED_IN = re.compile(r"[:：]\s*\w")
_FORMAT_VERB = re.compile(r"%[-+#0-9.]{0,6}[a-z](?:\\n)?")  # where a program prints the value
_JOINED = re.compile(r"(?i)\bd\.o\.b\b|\bs\.s\.n\b")


@dataclass(frozen=True)
class Meaning:
    """With no type, the label says that its values are harmless."""

    type: str = ""
    shape: str = ""  # a pattern for a whole value
    beside: frozenset[str] = frozenset()  # if any, the label is sure only next to a value of one of these types

    def fits(self, value: str) -> bool:
        return bool(_compiled(self.shape).fullmatch(value))


@dataclass(frozen=True)
class _Vocabulary:
    words: dict[str, Meaning]  # at the end of a label
    alone: dict[str, Meaning]  # as the whole of one
    endings: dict[str, Meaning]  # at the end of a word, as in PGPASSWORD
    lists: dict[str, frozenset[str]]


@cache
def _compiled(shape: str) -> regex.Pattern[str]:
    return regex.compile(shape, regex.V1)


def _words(label: str) -> list[str]:
    plain = "".join(each for each in unicodedata.normalize("NFKD", label) if not unicodedata.combining(each))
    return [word.lower().replace("'", "").replace("’", "") for word in _WORD.findall(plain)]


@cache
def _vocabulary() -> _Vocabulary:
    data = tomllib.loads((RESOURCES / "words" / "labels.toml").read_text("utf-8"))
    lists = {f"{{{name}}}": words.split() for name, words in data["lists"].items()}
    tables: dict[str, dict[str, Meaning]] = {"words": {}, "alone": {}, "endings": {}}
    for entry in data["label"]:
        shape = data["shapes"][entry["shape"]] if "type" in entry else ""
        meaning = Meaning(entry.get("type", ""), shape, frozenset(entry.get("beside", "").split()))
        for name, table in tables.items():
            for phrase in filter(None, entry.get(name, "").split("|")):
                choices = (lists.get(word) or ["".join(_words(word)) or word] for word in phrase.split())
                table.update(dict.fromkeys(map("".join, product(*choices)), meaning))
    return _Vocabulary(**tables, lists={name: frozenset(words.split()) for name, words in data["lists"].items()})


def _readings(words: Sequence[str]) -> Iterator[Sequence[str]]:
    """The words, and then the same with one qualifier after another taken off their end."""
    while words:
        yield words
        lengths = (length for length in (3, 2, 1) if is_listed("".join(words[-length:]), "qualifiers"))
        if not (length := next(lengths, 0)):
            return
        words = words[:-length]


def _look_up(label: str, *, whole: bool) -> Meaning | None:
    vocabulary = _vocabulary()
    parent = _PARENT.match(label)
    outer = _words(parent[0]) if parent else []
    for words in _readings(_words(label)):
        own = "".join(words[len(outer) :] or words)
        # A dot parts a key from its parent: `user.name` is a name, where `user name` is an account.
        if outer and own == "name" and outer[-1] == "user":
            return vocabulary.alone[own]
        for first in range(1 if whole else len(words)):
            ending = "".join(words[first:])
            if found := vocabulary.words.get(ending) or (ending == own and vocabulary.alone.get(own)):
                is_measure = not found.type and is_listed(ending, "measures")  # `disability status`, `glucose level`
                return (is_measure and _leading(words[len(outer) : first], _MEASURED)) or found
        if not whole and (ends := [each for each in vocabulary.endings if words[-1].endswith(each)]):
            return vocabulary.endings[ends[0]]
    return None if whole else _leading(_words(label)[len(outer) :][:6], _LEADING)


def _leading(words: Sequence[str], types: frozenset[str]) -> Meaning | None:
    """The meaning of the first words, as of `salary_amt` or `Medication name`."""
    phrases = (_vocabulary().words.get("".join(words[:length])) for length in range(len(words), 0, -1))
    return next((each for each in phrases if each and each.type in types), None)


@lru_cache(maxsize=4096)
def meaning(label: str, *, whole: bool = False) -> Meaning | None:
    """A label's last words decide: `customer_email` is an address, and `email_verified` is harmless.

    With `whole`, all of it must be a listed phrase. That tells a label from a sentence that ends in one.
    """
    if len(label) > LONGEST_LABEL:
        return None
    label = _JOINED.sub(lambda found: found[0].replace(".", ""), label)
    plain = _REMARK.sub(" ", label)
    spellings = dict.fromkeys([plain, *_LANGUAGES.split(plain)])
    if (parts := _OF.fullmatch(plain)) and not (whole and " " in parts["owner"]):
        # `phone of the customer`, and `date of birth` as `birth date`
        spellings = dict.fromkeys([parts["thing"], f"{parts['owner']} {parts['last']}", plain])
    found = [each for spelling in spellings if (each := _look_up(spelling, whole=whole))]
    return min(found, key=lambda each: (not each.type, bool(each.beside)), default=None)


def is_listed(word: str, name: str) -> bool:
    return word.lower() in _vocabulary().lists[name]


def ends_in(label: str, name: str) -> bool:
    return any(is_listed(word, name) for word in _words(label)[-1:])


def is_filled_in(text: str) -> bool:
    """A form's field with its value, which is no label."""
    return bool(_FILLED_IN.search(text))


def in_lab_results(label: str) -> str:
    """What a column is in a table of lab results: "tests", "results", "flags", "ranges" or nothing."""
    plain = "".join(_words(_REMARK.sub(" ", label[:LONGEST_LABEL])))
    return next((name for name in ("tests", "results", "flags", "ranges") if is_listed(plain, name)), "")


def heads_lab_results(row: Sequence[str]) -> bool:
    return len(row) in range(3, 12) and {"tests", "results", "ranges"} <= set(map(in_lab_results, row))


def is_blank(value: str) -> bool:
    return is_listed(value, "blanks") or not any(map(str.isalnum, value)) or bool(_FORMAT_VERB.fullmatch(value))


def forget() -> None:
    """Labels are the person's text too."""
    meaning.cache_clear()
