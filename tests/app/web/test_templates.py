"""The base template, served and as one file."""

import pytest

from cheney.web.inline import bundle
from cheney.web.templates import render

PAGE = """{% extends "base.html" %}
{% set title = "Of " ~ name %}
{% set styles = ["own.css"] %}
{% set script = "own.js" %}
{% set body = {"data-name": name} %}
{% block body %}<h1>{{ name }}</h1>{% endblock %}
"""
SCRIPT = """import {
  cardElement,
  cardName,
} from "/static/cards.js";
import { $ } from "/static/dom.js";

$("h1").after(cardElement("QH"), cardName("QH"));
"""
NAME = '"><script>alert(1)</script>'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "page.html").write_text(PAGE)
    (tmp_path / "own.css").write_text("h1 { color: rgb(1, 2, 3); }")
    (tmp_path / "own.js").write_text(SCRIPT)
    return tmp_path


def test_a_served_page_links_its_files_and_escapes_its_values(folder):
    html = render(folder / "page.html", name=NAME)
    assert html.startswith("<!doctype html>")
    assert html.index('href="/static/base.css"') < html.index('href="own.css"')
    assert 'src="own.js"' in html
    assert "<script>" not in html


def test_a_page_in_one_file_runs_from_disk_with_imports_wrapped_over_lines(folder, browser):
    saved = folder / "saved.html"
    saved.write_text(render(folder / "page.html", name=NAME, one_file=True), "utf-8")
    page = browser.new_page()
    page.goto(saved.as_uri())
    assert page.inner_text("h1") == page.get_attribute("body", "data-name") == NAME
    assert page.locator("[data-card=QH]").is_visible()
    assert page.evaluate("getComputedStyle(document.querySelector('h1')).color") == "rgb(1, 2, 3)"
    assert page.locator(".old-browser").is_hidden()
    page.close()


def test_a_browser_without_the_newest_feature_used_is_told_what_it_needs(folder, browser):
    html = render(folder / "page.html", name="Anna", one_file=True)
    page = browser.new_page()
    page.set_content(html.replace("selector(:has(a))", "selector(:unheard-of(a))"))
    assert "iOS 15.4" in page.get_by_role("alert").inner_text()
    page.close()


@pytest.mark.parametrize(
    "line",
    [
        'import {\n  el as make,\n} from "/static/dom.js";',
        'import all from "./a.js";',
        "export { a };",
    ],
)
def test_module_syntax_that_one_scope_cannot_keep_is_refused(folder, line):
    (folder / "own.js").write_text(f"{line}\n")
    with pytest.raises(ValueError, match="cannot be inlined"):
        bundle(folder / "own.js")
