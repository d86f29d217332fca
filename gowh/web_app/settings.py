"""The options of `gowh web`."""

from gowh.warehouse.options import Option
from gowh.warehouse.settings import Settings


class WebSettings(Settings):
    """Serve the web page on 127.0.0.1, until stopped."""

    port: Option[int] = Option(default=8642, help="0 selects any free port.")
