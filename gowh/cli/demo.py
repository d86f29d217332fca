"""The demo command."""

import shlex

from typer import Context

from gowh.cli.presenters import print_by_paper
from gowh.cli.printing import print_rows
from gowh.cli.progress import show_spinner
from gowh.dispatch import dispatch_demo, resolve_database_path
lazy from gowh.warehouse.demo import EXAMPLE_TEXT

TITLES = "Loaded", "Predicted", "How predictions from 2014 fared by 2019", "Some suggestions"


def run_demo(context: Context) -> None:
    """Build a warehouse from the bundled fly data, predict and backtest."""
    with show_spinner():
        *tables, text_suggestions = dispatch_demo(context.obj)
    for title, rows in zip(TITLES, tables, strict=True):
        print(f"{title}:")
        print_rows(*rows)
        print()
    print(f'Terms for the text "{EXAMPLE_TEXT}":')
    print_by_paper(text_suggestions)
    print()
    gowh = "gowh"
    if context.obj != resolve_database_path(None):
        gowh += f" --db {shlex.quote(str(context.obj))}"
    print(
        "Try next:\n"
        f"  {gowh} gene dpp\n"
        f"  {gowh} sql \"FROM gene_suggestion WHERE symbol = 'wg' AND rank <= 2\"\n"
        f'  {gowh} suggest --text "Period and timeless set the circadian rhythm of locomotion"\n'
        f"  {gowh} status\n"
        "For your own data:\n"
        "  gowh --db mine.duckdb load go-basic.obo annotations.gaf.gz\n"
        "  gowh --db mine.duckdb predict"
    )
