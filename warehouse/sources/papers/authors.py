"""Normalises the different notations of an author's name to one id."""

import re
import unicodedata
from collections import deque
from functools import lru_cache

# The lookbehinds match a run of punctuation only from its start, which avoids quadratic time.
SUFFIX_PATTERN = re.compile(
    r"(?<![ ,])[ ,]+(Jr|Sr|\d(st|nd|rd|th))\b\.?|(?<=[A-Z.])[ ,]+(II|III|IV)\b"
)
ET_AL_PATTERN = re.compile(r"(?<!\W)\W*\bet\.? al\b\.?")
QUOTED_NAME_PATTERN = re.compile(r"""('|")(.{1,500}?)\1(?=[\s,\]])""")
GROUP_NAME_PATTERN = re.compile(
    r"\b(group|consortium|collaborat\w+|committee|network|project|society)\b", re.I
)
PARTICLES = {"da", "de", "del", "der", "di", "dos", "du", "la", "le", "ten", "ter", "van", "von"}
MAX_INITIALS = 3
# PubMed stores two initials, so further ones would differ between sources.
ID_INITIAL_COUNT = 2


@lru_cache(maxsize=2**16)
def build_author_id(name: str) -> str:
    """Return the surname and two initials, in lower case and without accents.

    `Smith JA`, `Smith, John A`, `Smith J.A.` and `John A. Smith` all give `smith ja`.
    A group keeps its full name.
    """
    name = ET_AL_PATTERN.sub("", name)
    if not name.isascii():
        decomposed = unicodedata.normalize("NFKD", name)
        name = "".join(part for part in decomposed if not unicodedata.combining(part))
    surname, given_names = (
        (name, "") if GROUP_NAME_PATTERN.search(name) else _split_name(SUFFIX_PATTERN.sub("", name))
    )
    words = (word for word in re.findall(r"\w+", given_names) if word not in PARTICLES)
    initials = "".join(word if _is_initials(word, surname) else word[0] for word in words)
    return " ".join([re.sub(r"\W", "", surname), initials[:ID_INITIAL_COUNT]]).strip().casefold()


def split_authors(cell: str) -> list[str]:
    """Return the names in `cell`. A comma separates two names, or a surname from given names."""
    if cell.startswith("["):  # A list, as pandas saves one.
        return [name for _, name in QUOTED_NAME_PATTERN.findall(cell)]
    if re.search(r"[;|\n]", cell):
        return re.split(r"[;|\n]", cell)
    names: list[str] = []
    for group in re.split(r",? (?:and|&) ", SUFFIX_PATTERN.sub("", ET_AL_PATTERN.sub("", cell))):
        parts = deque(filter(None, map(str.strip, group.split(","))))
        while parts:
            name = parts.popleft()
            if parts and _continues_name(parts[0], name):
                name += f", {parts.popleft()}"
            names.append(name)
    return names


def _split_name(name: str) -> tuple[str, str]:
    """Return the surname of `name`, and its given names or initials."""
    if "," in name:
        surname, _, given_names = name.partition(",")
        return surname, given_names
    words = name.split()
    split_index = len(words)
    while split_index > 1 and _is_initials(words[split_index - 1], words[0]):
        split_index -= 1
    if split_index < len(words):
        return " ".join(words[:split_index]), " ".join(words[split_index:])
    split_index = next(
        (index for index, word in enumerate(words) if index and word in PARTICLES), len(words) - 1
    )
    return " ".join(words[split_index:]), " ".join(words[:split_index])


def _is_initials(text: str, surname: str) -> bool:
    letters = re.sub(r"\W", "", text)
    # In an upper-case name, JOHN is a given name, not four initials.
    max_length = len(letters) if "." in text else 2 if surname.isupper() else MAX_INITIALS
    return letters.isupper() and len(letters) <= max_length


def _continues_name(part: str, previous_part: str) -> bool:
    """Return whether `part`, which follows a comma, belongs to `previous_part`."""
    words = previous_part.split()
    if len(words) > 1 and _is_initials(words[-1], words[0]):
        return False
    is_one_name = sum(word.lower() not in PARTICLES for word in words) <= 1
    return is_one_name or " " not in part or _is_initials(part, previous_part)
