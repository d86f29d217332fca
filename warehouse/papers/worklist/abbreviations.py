"""Finds the abbreviations that a text defines, by the rule of Schwartz and Hearst (2003)."""

import re

PARENTHESES_PATTERN = re.compile(r"\(([^();,]{2,100})[),;]")
MAX_SHORT_FORM_LENGTH, MAX_LONG_FORM_LENGTH = 12, 150


def find_abbreviations(text: str) -> dict[str, str]:
    """Return the long form of each short form that `text` defines, in either order.

    Examples
    --------
    >>> find_abbreviations("We study the urokinase plasminogen activator (uPA).")
    {'uPA': 'urokinase plasminogen activator'}
    >>> find_abbreviations("CCA1 (circadian clock associated 1) is induced (twofold).")
    {'CCA1': 'circadian clock associated 1'}
    """
    abbreviations: dict[str, str] = {}
    for match in PARENTHESES_PATTERN.finditer(text):
        start, inner_words = match.start(), match[1].split()
        outer_words = text[max(start - MAX_LONG_FORM_LENGTH, 0) : start].split()
        if len(inner_words) == 1:
            if long_form := _find_long_form(inner_words[0], outer_words):
                abbreviations.setdefault(inner_words[0], long_form)
        elif outer_words and inner_words and _find_long_form(outer_words[-1], inner_words):
            abbreviations.setdefault(outer_words[-1], match[1])
    return abbreviations


def _find_long_form(short_form: str, words: list[str]) -> str | None:
    """Return the shortest suffix of `words` that has the characters of `short_form` in order."""
    characters = [character.lower() for character in short_form if character.isalnum()]
    if not 1 < len(characters) <= MAX_SHORT_FORM_LENGTH:
        return None
    text = " ".join(words[-min(len(characters) + 5, 2 * len(characters)) :])
    index = len(text)
    for position, character in reversed(list(enumerate(characters))):
        index -= 1
        # The first character must start a word.
        while index >= 0 and (
            text[index].lower() != character
            or (position == 0 and text[index - 1 : index].isalnum())
        ):
            index -= 1
        if index < 0:
            return None
    long_form = text[text.rfind(" ", 0, index) + 1 :]
    return long_form if len(long_form) > len(short_form) + 2 else None
