"""The routes of the web app, and its server."""

import secrets
import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path

import uvicorn
from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from gowh.warehouse import errors
from gowh.warehouse.kernels.threads import WORKER_COUNT
from gowh.warehouse.log import log
from gowh.warehouse.outputs.reports.tables import is_table_parameter
from gowh.warehouse.store.database import open_read_only
from gowh.web_app import forms, pages
from gowh.web_app.enrichment_page import handle_enrichment_form
from gowh.web_app.page_cache import PageCache, PageStore, View
from gowh.web_app.responses import build_error_response, build_response
from gowh.web_app.review import views as review_views
from gowh.web_app.review.handlers import ReviewHandlers
from gowh.web_app.search_page import show_search
from gowh.web_app.security_middleware import SecurityMiddleware
from gowh.web_app.settings import WebSettings
from gowh.web_app.suggest_page import handle_suggest_form

Responder = Callable[[Request, forms.Form], Response]
FormHandler = Callable[[Path, forms.Form], forms.FormResult]
VIEWS: dict[str, View] = {
    "/search": show_search,
    "/gene": pages.show_gene,
    "/term/{term_id}": pages.show_term,
    "/paper": pages.show_paper,
    "/runs": pages.show_runs,
    "/run/{run_id:int}": pages.show_run,
    "/overview": pages.show_overview,
    "/diff": pages.show_diff,
}
REVIEW_FORM_VIEWS: dict[str, View] = {
    "/review/paper": review_views.show_paper_review,
    "/review/decisions": review_views.show_decisions,
}


def serve_web_app(database: Path, settings: WebSettings) -> None:
    port = settings.port
    open_read_only(database).close()
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise errors.InvalidOptionError(
            f"Cannot use port {port} ({error}). Choose another with --port."
        ) from None
    log.warning(f"The page is at http://127.0.0.1:{listener.getsockname()[1]}/ until Ctrl-C.")
    config = uvicorn.Config(
        create_app(database), log_level="warning", ws="none", timeout_graceful_shutdown=5
    )
    with listener:
        uvicorn.Server(config).run([listener])


def create_app(database: Path) -> Starlette:
    # Further requests are queued, so that memory does not grow with the number of clients.
    request_limiter = CapacityLimiter(2 * WORKER_COUNT)
    diff_limiter, enrichment_limiter = CapacityLimiter(1), CapacityLimiter(1)
    page_cache, form_results = PageCache(database), PageStore()

    def build_route(
        path: str,
        respond: Responder,
        max_megabytes: int | None = None,
        post_limiter: CapacityLimiter = request_limiter,
    ) -> Route:
        """Return a route for GET and, if `max_megabytes` is set, for a POST of up to that size."""

        async def handle_request(request: Request) -> Response:
            form, limiter = forms.Form(), diff_limiter if path == "/diff" else request_limiter
            if max_megabytes and request.method == "POST":
                form, limiter = await forms.read_form(request, max_megabytes), post_limiter
            return await to_thread.run_sync(respond, request, form, limiter=limiter)

        return Route(path, handle_request, methods=["GET", "POST"] if max_megabytes else ["GET"])

    def respond_with_view(view: View, request: Request, _form: forms.Form) -> Response:
        parameters = {
            name: value
            for name, value in {**request.query_params, **request.path_params}.items()
            if not is_table_parameter(name)
        }
        return build_response(page_cache.load_view(view, parameters), request.query_params, None)

    def respond_with_result(request: Request, _form: forms.Form) -> Response:
        if page := form_results.get_page(request.path_params["key"]):
            return build_response(page, request.query_params, None)
        raise errors.NotFoundError("This result has expired. Submit its form again.")

    def respond_to_form(handle_form: FormHandler, request: Request, form: forms.Form) -> Response:
        page, error, is_stored = handle_form(database, form)
        if not is_stored:
            return build_response(page, request.query_params, error)
        form_results.add_page(key := secrets.token_urlsafe(), page)
        return RedirectResponse(f"/result/{key}", 303)

    review = ReviewHandlers(database, page_cache)
    return Starlette(
        routes=[
            build_route(
                "/", partial(respond_to_form, handle_suggest_form), forms.MAX_FORM_MEGABYTES
            ),
            build_route(
                "/enrich",
                partial(respond_to_form, handle_enrichment_form),
                forms.MAX_UPLOAD_MEGABYTES,
                enrichment_limiter,
            ),
            build_route("/result/{key}", respond_with_result),
            *(build_route(path, partial(respond_with_view, view)) for path, view in VIEWS.items()),
            build_route("/review", partial(review.respond_with_view, review_views.show_worklist)),
            *(
                build_route(path, partial(review.respond_with_view, view), forms.MAX_FORM_MEGABYTES)
                for path, view in REVIEW_FORM_VIEWS.items()
            ),
            build_route("/review/next", review.redirect_to_next_paper),
            build_route("/review/accepted.gaf", review.download_gaf),
        ],
        middleware=[Middleware(SecurityMiddleware)],
        exception_handlers=dict.fromkeys((errors.GowhError, HTTPException), build_error_response),
    )
