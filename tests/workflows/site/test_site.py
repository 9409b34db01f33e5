"""The HTML site: what is in it, what it leaves alone, and how it works in a browser."""

import functools
import http.server
import json
import os
import re
import shutil
import threading
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urldefrag

import pytest
from tests.waiting import PATIENCE

from envelopegen.cli import main
from envelopegen.workflows.site.zensical_project import theme_language

TEXT = "Use <RUN_ID> | <script>alert(1)</script> {: onclick=x} {{ 7 * 7 }} [x](javascript:x)"
SHAPE = {"type": "object", "properties": {"a|b": {"description": TEXT}}}
ODD = {
    "format": 1,
    "name": "odd",
    "title": "Odd <b>tool</b>",
    "version": 1,
    "description": "See [say](say_u.md) and [the legend](#legend).",
    "notes": ["İstemci"],
    "groups": {"all": {"title": "<i>All</i>"}},
    "commands": {
        "say <u>": {
            "group": "all",
            "description": TEXT,
            "outcomes": {"said": {"schema": SHAPE}},
        }
    },
}
BROWSER_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1400,900",
]


@pytest.fixture(scope="module")
def site(repository, tmp_path_factory):
    root = tmp_path_factory.mktemp("server")
    odd = tmp_path_factory.mktemp("odd")
    languages = {"languages": ["en", "ckb", "tr"], "in_progress": ["ckb", "tr"]}
    (odd / "contract.yaml").write_text(json.dumps(ODD | languages))
    folder = root / "sub" / "path"
    sources = [str(repository / "schemas/hum"), str(odd)]
    assert main(["site", *sources, "--site", str(folder)]) == 0
    return folder


def test_every_address_is_relative_and_leads_somewhere(site):
    pages = {path: path.read_text("utf-8") for path in site.rglob("*.html")}
    assert len(pages) > 60
    ids = {path: set(re.findall(r'\bid="(.*?)"', page)) for path, page in pages.items()}
    for path, page in pages.items():
        for address in set(re.findall(r'<[^<>]*\b(?:href|src)="(?!data:)(.*?)"', page)):
            file, anchor = urldefrag(unquote(unescape(address)))
            target = (path.parent / file).resolve() if file else path
            assert target.is_relative_to(site) and target.is_file(), (path, address)
            assert not anchor or anchor in ids[target], (path, address)
    for path in site.rglob("llms.txt"):
        for address in re.findall(
            r"^- \[.*?\]\((.*?)\)", path.read_text("utf-8"), re.MULTILINE
        ):
            assert (path.parent / address).is_file(), (path, address)


def test_each_page_has_its_language_direction_and_schema(site):
    japanese = (site / "ja/hum/events.html").read_text("utf-8")
    assert '<html lang="ja"' in japanese and '<body dir="ltr"' in japanese
    assert "jsonschema/hum/events.json" in japanese
    kurdish = (site / "ckb/odd/index.html").read_text("utf-8")
    assert '<html lang="ckb"' in kurdish and '<body dir="rtl"' in kurdish


def test_prose_and_names_stay_text(site):
    page = (site / "en/odd/say_u.html").read_text("utf-8")
    assert unescape(page).count(TEXT) == 2
    for path in (site / "en/odd").glob("*.html"), [site / "en/index.html"]:
        for each in path:
            markup = r'<(RUN_ID|b|i|u)>|<script>alert|"javascript:'
            assert not re.search(markup, each.read_text("utf-8")), each


def test_only_the_sites_own_files_are_replaced_or_removed(project):
    project.write("schemas/odd/contract.yaml", json.dumps(ODD))
    project.write("site/CNAME", "mine")
    project.write("site/index.html", "mine")
    refused = project.run("site", "--json")
    assert (refused.status, refused.rules) == (2, ["in-the-way"])
    assert sorted(os.listdir("site")) == ["CNAME", "index.html"]

    assert project.run("site", "--force").status == 0
    project.write("site/en/odd/say_u.md", "mine")
    project.write(
        "schemas/odd/contract.yaml", json.dumps(ODD).replace("say <u>", "tell")
    )
    assert "Removed site/en/odd/say_u.html\n" in project.run("site").stdout
    assert project.read("site/CNAME") == project.read("site/en/odd/say_u.md") == "mine"
    assert not os.path.exists("site/en/odd/say_u.html")
    assert os.path.exists("site/en/odd/tell.html")


def test_a_build_that_was_cut_short_leaves_nothing_in_the_way(project, monkeypatch):
    def version(name):
        project.write(
            "schemas/odd/contract.yaml", json.dumps(ODD).replace("say <u>", name)
        )

    def replace(draft, path, real=Path.replace):
        real(draft, path)
        if path.name == "first.html":
            raise KeyboardInterrupt

    version("first")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        assert project.run("site").status == 130
    version("second")
    assert project.run("site").status == 0
    assert [path.name for path in Path("site").rglob("first.*")] == []


@pytest.fixture
def address(site):
    class Handler(http.server.SimpleHTTPRequestHandler):
        error_message_format = (site / "404.html").read_text("utf-8").replace("%", "%%")

    serve = functools.partial(Handler, directory=site.parent.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), serve) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/sub/path/"
        server.shutdown()


@pytest.fixture
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        required = os.environ.get("ENVELOPEGEN_REQUIRE_TOOLS")
        (pytest.fail if required else pytest.skip)("needs chromium and chromedriver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in BROWSER_FLAGS + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


class Reader:
    def __init__(self, browser):
        self.browser = browser

    def retry(self, attempt):
        """Try until it gives something. The page may replace an element at any moment."""
        from selenium.common import StaleElementReferenceException
        from selenium.webdriver.support.wait import WebDriverWait

        ignored = [StaleElementReferenceException]
        wait = WebDriverWait(self.browser, PATIENCE, 0.05, ignored)
        return wait.until(lambda _: attempt())

    def wait_for(self, script):
        return self.retry(lambda: self.browser.execute_script(f"return {script}"))

    def in_search(self, selector):
        return self.retry(lambda: self._now_in_search(selector))

    def _now_in_search(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll('*')]"
            f".map(e => e.shadowRoot?.querySelector(`{selector}`)).find(Boolean)"
        )

    def search(self, words):
        from selenium.webdriver import ActionChains, Keys

        def open_search():
            ActionChains(self.browser).send_keys("/").perform()
            return self._now_in_search("dialog[open] input:focus")

        # The key may be pressed before the page listens, or once too often.
        field = self.retry(open_search)
        field.send_keys(Keys.BACKSPACE * len(field.get_property("value")) + words)

    def click_in_search(self, selector):
        self.retry(lambda: self.in_search(selector).click() or True)

    def click(self, selector):
        self.browser.find_element("css selector", selector).click()


def test_a_reader_lands_on_a_keys_row_and_keeps_place_and_theme_in_another_language(
    browser, address
):
    reader, row = Reader(browser), "#outcome-event.log_cursor"
    in_view = "(top => top > 0 && top < 400)(document.querySelector(':target').closest('tr').getBoundingClientRect().top)"
    browser.get(address)
    reader.search("log_cursor")
    reader.click_in_search(f"li:first-child a[href*='events.html'][href$='{row}']")
    reader.wait_for(
        f"location.hash == '{row}' && document.readyState == 'complete' && {in_view}"
    )
    assert browser.title == "events - Hum"
    scheme = reader.wait_for("document.body.dataset.mdColorScheme")
    reader.click("[data-md-component=palette] label:not([hidden])")
    reader.wait_for(f"document.body.dataset.mdColorScheme != '{scheme}'")
    reader.click(".md-select button")
    reader.wait_for(
        "getComputedStyle(document.querySelector('.md-select__inner')).opacity == 1"
    )
    reader.click("a[hreflang=tr]")
    reader.wait_for(
        f"document.documentElement.lang == 'tr' && document.readyState == 'complete' && {in_view}"
    )
    assert browser.current_url == f"{address}tr/hum/events.html{row}"
    assert reader.wait_for("document.body.dataset.mdColorScheme") != scheme
    assert (
        browser.find_element("css selector", "a[download]")
        .get_attribute("href")
        .endswith("events.json")
    )
    loaded = reader.wait_for(
        "performance.getEntriesByType('resource').map(e => e.name)"
    )
    assert all(name.startswith(address) for name in loaded)
    assert [e for e in browser.get_log("browser") if e["level"] == "SEVERE"] == []


def test_the_turkish_search_is_in_turkish_and_knows_the_dotted_capital(
    browser, address
):
    reader = Reader(browser)
    browser.get(f"{address}tr/odd/index.html")
    reader.search("istemci")
    reader.in_search("a[href*='odd/index.html']")
    assert reader.in_search("input").get_attribute("placeholder") == "Ara"
    assert "bulundu" in reader.in_search("[aria-atomic]").get_attribute("textContent")


def test_the_page_for_a_wrong_address_leads_back(browser, address):
    browser.get(f"{address}en/gone/lost.html")
    Reader(browser).wait_for(f"document.links[0]?.href == '{address}en/index.html'")


def test_a_language_lists_the_tools_that_it_lacks(site):
    assert 'href="../en/odd/index.html"' in (site / "ja/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    "language, theme",
    [
        ("zh-Hant-TW", "zh-Hant"),
        ("zh-HK", "zh-Hant"),
        ("zh-Hans", "zh"),
        ("sr-Latn", "sh"),
        ("sr", "sr"),
        ("pt-BR", "pt-BR"),
        ("uz-Cyrl", "en"),
    ],
)
def test_the_theme_is_in_the_languages_own_script(language, theme):
    assert theme_language(language) == theme


def test_a_page_does_not_grow_with_the_number_of_commands(project):
    def size(count):
        commands = {
            f"c{n}": {"outcomes": {"none": {"stdout": "empty"}}} for n in range(count)
        }
        project.write(
            "schemas/t/contract.yaml",
            {"format": 1, "name": "t", "version": 1, "commands": commands},
        )
        assert project.run("site").status == 0
        return Path("site/en/t/c1.html").stat().st_size

    assert size(200) < 1.2 * size(40)
