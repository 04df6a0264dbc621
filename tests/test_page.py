"""index.html, in a real headless Chromium."""

import os
import shutil

import pytest
import yaml
from playwright.sync_api import expect, sync_playwright

import answer_results
import app_results
from support import LANGGRAPH, LOCUS, cli, targets
from verify_claims._reports.page.render import render

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")

MARKUP = '</script><img src=x onerror="window.ran=1"> & "quotes"'
CLAIMS = [
    {"id": "uneven-join", "group": "joins", "equivalent": "behaviours/uneven-join"},
    {"id": "even-join", "group": "joins", "equivalent": "behaviours/even-join"},
    {"id": "node-raises", "group": "errors", "equivalent": "behaviours/node-raises"},
    {
        "id": "a <b> #1/é",
        "says": MARKUP,
        "equivalent": {
            "workflow": {
                "state": {"x": {}, "big": {"default": 2**53 + 1}, "turned": {"default": "a\u202eb"}},
                "nodes": {"<i>é<i>": {"set": {"x": MARKUP}}},
                "edges": ["START -> <i>é<i> -> END"],
            }
        },
    },
]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "c.yaml").write_text(yaml.dump({"claims": CLAIMS}))
    run = cli("check", "c.yaml", *targets(LANGGRAPH, LOCUS), cwd=folder)
    # Alone in another folder, to show that it needs no other file.
    return shutil.copy(run.out / "index.html", folder / "alone.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, address):
    page = browser.new_page(offline=True)
    problems = []
    page.on("pageerror", problems.append)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(address) or problems.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert problems == []


def test_cells_say_what_happened_under_targets_with_versions(page):
    expect(page.locator("thead th")).to_have_text(["Claim", "langgraph 1.3.6", "locus 3.0.1"])
    expect(page.locator('a[href="#c/node-raises/locus"]')).to_contain_text(
        "differs completes, hiding ValueError"
    )
    expect(page.locator("header")).to_contain_text("is not necessarily a bug")


def test_filters(page):
    rows = page.locator("tr.claim:visible")
    expect(rows).to_have_count(4)
    page.get_by_label("Only differences").check()
    expect(rows).to_have_count(2)
    page.get_by_label("Group").select_option("joins")
    expect(rows).to_contain_text(["uneven-join"])
    page.get_by_label("Text").fill("no such words")
    expect(rows).to_have_count(0)


def test_a_cell_opens_by_keyboard_with_graph_traces_source_and_reproducer(page):
    cell = page.locator('a[href="#c/uneven-join/locus"]')
    cell.focus()
    page.keyboard.press("Enter")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("svg rect")).to_have_count(6)
    expect(dialog.locator(".traces thead th")).to_have_text(["run", "langgraph", "locus"])
    expect(dialog.locator(".marked")).to_contain_text(["First difference"])
    expect(dialog.locator(".marked b")).to_have_text(["j"])
    expect(dialog.locator("details", has_text="generated source")).to_contain_text("graph.add_edge(")
    expect(dialog.locator("details", has_text="Reproducer")).to_contain_text("# /// script")
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(cell).to_be_focused()


def test_a_cell_can_be_linked_to_and_text_stays_text(page, address):
    link = page.locator("tr.claim", has_text="onerror").locator("a").last.get_attribute("href")
    page.goto("about:blank")
    page.goto(address + link)
    expect(page.locator("#details-title")).to_have_text(MARKUP)
    expect(page.locator("svg text")).to_contain_text(["<i>é<i>"])
    expect(page.locator(".traces")).to_contain_text('big = 9007199254740993\nturned = "a\\u202eb"')
    assert page.locator("img, i").count() == 0
    assert page.evaluate("window.ran") is None


def test_dark_and_narrow(page):
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


class TestAnswers:
    @pytest.fixture
    def address(self, tmp_path):
        run = answer_results.matrix(answer_results.ROWS, *answer_results.agents())
        (tmp_path / "index.html").write_text("".join(render(run)["index.html"]), encoding="utf-8")
        return (tmp_path / "index.html").as_uri()

    def test_the_page_opens_with_the_worst_causes_and_text_stays_text(self, page):
        expect(page.locator(".shared .what")).to_have_text(["silent Effects repeat"])
        causes = page.locator('.profile[data-target="b"] .what b:visible')
        expect(causes).to_have_text(["Errors are hidden", "Writes are lost", answer_results.MARKUP])
        expect(causes.last).to_be_in_viewport()
        expect(page.get_by_role("link", name="Call execute().")).to_have_attribute(
            "href", answer_results.DOCS
        )
        page.get_by_label("loops").check()
        expect(page.locator(".profile h4:visible")).to_contain_text(["x", "y"])
        page.locator('td a[href="#p/odd/b"]').click()
        expect(page.get_by_role("dialog")).to_contain_text(answer_results.MARKUP)
        assert page.locator('img, i, a[href^="javascript"]').count() == 0

    def test_colour_marks_harm_and_not_distance_from_the_reference(self, page):
        def colours(claim):
            cells = page.locator(f'td:has(a[href^="#p/{claim}/"])')
            return cells.evaluate_all("cells => cells.map((cell) => getComputedStyle(cell).backgroundColor)")

        plain = colours("agree")[0]
        assert colours("order")[:2] == [plain, plain]
        assert [colour == plain for colour in colours("effect")] == [False, False, False, True]
        page.get_by_label("Only differences").check()
        expect(page.locator("tr.claim:not(:visible) th small")).to_have_text(["agree"])

    def test_a_cell_has_both_answers_and_its_details_both_programs(self, page):
        cell = page.locator('td:has(a[href="#p/raises/b"])')
        expect(cell).to_have_text("no silent with the remedy: yes docs")
        cell.locator("a").first.click()
        expect(page.get_by_role("dialog").locator("pre")).to_contain_text(["invoke()", "execute()"])
        page.keyboard.press("Escape")
        page.locator('td a[href="#p/order/c"]', has_text="not built in").click()
        expect(page.get_by_role("dialog")).to_contain_text("c: not built in c has no such thing")

    def test_two_frameworks_side_by_side_have_an_address(self, page):
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.locator("#first").select_option(label="a")
        page.locator("#second").select_option(label=answer_results.ODD)
        shared = page.url
        page.goto("about:blank")
        page.goto(shared)
        # A cause that is shared by most is the first's own beside a framework that is spared.
        expect(page.locator(".two article").first.locator("b").first).to_have_text("Effects repeat")
        expect(page.locator("#differing th small")).to_have_text(["effect", "writes"])
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.locator("#differing td a").first.click()
        page.get_by_role("button", name="Close").click()
        expect(page).to_have_url(shared)
        page.locator("#second").select_option("c")
        expect(page.locator(".common .what b")).to_have_text(["Effects repeat"])
        expect(page.locator(".two")).to_contain_text("On c, these rows are not built in.")
        page.locator("#second").select_option("x")
        expect(page.locator("#pair")).to_contain_text("no question in common")
        page.get_by_role("button", name="Show all").click()
        expect(page.locator("#everyone")).to_be_visible()
        assert "#" not in page.url


class TestAnApp:
    @pytest.fixture
    def address(self, tmp_path):
        same = app_results.comparison("quiet", "holds")
        run = app_results.results(*same, *app_results.searched(), *app_results.unsearched())
        (tmp_path / "index.html").write_text("".join(render(run)["index.html"]), encoding="utf-8")
        return (tmp_path / "index.html").as_uri()

    def test_a_search_opens_on_its_verdict_and_shows_differences_graph_and_source(self, page):
        app = page.locator(".app").first
        expect(app.locator(".verdict")).to_contain_text(app_results.SUMMARY)
        expect(app.locator(".sides thead").first.locator("th")).to_have_text(["main", "pr"])
        expect(app.locator("del:visible")).to_have_text(["0", "kind", ">=", "completes"])
        expect(app.locator("ins:visible")).to_have_text(["100", "very curt", ">", "fails"])
        expect(app.locator(".traceback")).to_contain_text("pay.py:3 in pay: return rates[code]")
        expect(app.locator("svg .differs")).to_have_text(["≠ supervisor", "≠ pay"])
        expect(app.locator("svg g.unreached")).to_have_text(["give_up"])
        expect(app.locator("svg path.unreached")).to_have_count(2)
        expect(app.locator(".source .never-ran code")).to_have_text(['return "give_up"'])
        expect(app.locator(".source .differs")).to_contain_text(app_results.MARKUP)
        assert page.locator(".grid, img").count() == 0 and page.evaluate("window.ran") is None
        page.set_viewport_size({"width": 360, "height": 700})
        expect(app.locator(".verdict")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    def test_a_result_with_no_coverage_shows_what_ran_and_opens_its_trace(self, page):
        app = page.locator(".app").nth(1)
        expect(app.locator(".sides tbody th")).to_have_text(["state.total", "state.banner"])
        expect(app.locator(".ran .marked > *")).to_have_text(["runs of bill", "1", "2"])
        app.get_by_role("link", name="Trace and reproducers").click()
        expect(page.get_by_role("dialog").locator(".traces")).to_be_visible()
