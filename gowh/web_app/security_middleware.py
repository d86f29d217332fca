"""Rejects cross-site requests and DNS rebinding, and adds security headers."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

ALLOWED_HOSTNAMES = ("127.0.0.1", "localhost")
MAX_URL_BYTES = 32_000
RESPONSE_HEADERS = {
    "content-security-policy": "frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    # With no-referrer, browsers would also omit the Origin of same-origin form submissions.
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class SecurityMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        error_response = _check_request(scope) if scope["type"] == "http" else None
        await (error_response or self.app)(scope, receive, send_with_headers)


def _check_request(scope: Scope) -> PlainTextResponse | None:
    """Return the error response for a request that must be rejected, else None."""
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    hostname, _, port = host.partition(":")
    # With DNS rebinding, another site's hostname resolves to loopback and becomes same-origin.
    if hostname not in ALLOWED_HOSTNAMES or (port and not port.isdecimal()):
        return PlainTextResponse("The Host header must be 127.0.0.1 or localhost.", 403)
    is_cross_site = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    is_navigation = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
    if headers.get("origin", f"http://{host}") != f"http://{host}" or (
        is_cross_site and not is_navigation
    ):
        return PlainTextResponse("Cross-site requests are not allowed.", 403)
    if len(scope["query_string"]) + len(scope["path"]) > MAX_URL_BYTES:
        return PlainTextResponse(f"The URL exceeds {MAX_URL_BYTES:,} bytes.", 414)
    return None
