"""Rewrites the manual's generated pages: python -m tests.manual"""

from tests.manual.pages import DOCS, PAGES

for name, build_page in PAGES.items():
    (DOCS / name).write_text(build_page(), "utf-8")
