"""Keeps the reviewer's name, and the messages that are shown once after a redirect."""

from collections.abc import Sequence
from urllib.parse import quote, unquote

from starlette.requests import Request
from starlette.responses import Response

REVIEWER_COOKIE, MESSAGES_COOKIE = "gowh_reviewer", "gowh_messages"
REVIEWER_MAX_AGE_SECONDS, MESSAGES_MAX_AGE_SECONDS = 365 * 24 * 3600, 60
# Browsers discard a cookie of more than 4,096 bytes.
MAX_VALUE_BYTES = 3000


def get_reviewer(request: Request) -> str:
    return unquote(request.cookies.get(REVIEWER_COOKIE, ""))


def set_reviewer(response: Response, reviewer: str) -> None:
    _set_cookie(response, REVIEWER_COOKIE, reviewer, REVIEWER_MAX_AGE_SECONDS)


def get_messages(request: Request) -> list[str]:
    return unquote(request.cookies.get(MESSAGES_COOKIE, "")).splitlines()


def set_messages(response: Response, messages: Sequence[str]) -> None:
    """Set the messages of the next review page. Empty `messages` delete the cookie."""
    max_age = MESSAGES_MAX_AGE_SECONDS if messages else 0
    _set_cookie(response, MESSAGES_COOKIE, "\n".join(messages), max_age)


def _set_cookie(response: Response, name: str, text: str, max_age: int) -> None:
    value = quote(text, safe="")[:MAX_VALUE_BYTES]
    response.set_cookie(name, value, max_age, path="/review", httponly=True)
