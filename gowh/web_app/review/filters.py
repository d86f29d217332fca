"""Reads the worklist's filters from the parameters of a URL."""

from gowh.warehouse.reviews.settings import ReviewSettings
from gowh.web_app.forms import RequestParameters

TEXT_FILTERS = ("species", "paper", "gene", "aspect", "branch")
FLAG_FILTERS = ("include_binding", "include_known")


def get_filters(parameters: RequestParameters) -> dict[str, str]:
    """Return the filters that have a value."""
    names = (*TEXT_FILTERS, *FLAG_FILTERS)
    return {name: value for name in names if (value := parameters.get(name, "").strip())}


def get_row_filters(parameters: RequestParameters) -> dict[str, str]:
    """Return the filters that stay in effect from one paper to the next."""
    return get_filters({**parameters, "paper": ""})


def build_settings(filters: RequestParameters, top: int, skip: int = 0) -> ReviewSettings:
    values: dict[str, object] = {
        "aspects" if name == "aspect" else name: True if name in FLAG_FILTERS else value
        for name, value in filters.items()
    }
    return ReviewSettings.from_values(values | {"top": top, "skip": skip})
