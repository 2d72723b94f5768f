"""The HTML page, in headless Chromium."""

import json
import shutil

import pytest
from support import write_jsonl

from travelplanner_benchmark.reports.page import render_page
from travelplanner_benchmark.reports.scored import scored_run
from travelplanner_metric.core.storage import write_atomically
from travelplanner_metric.inputs.rows import read_queries
from travelplanner_metric.scoring.run import judge_all

QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
MARKUP = "</script><!--<script>window.ran=1</script><img src=x onerror=window.ran=1>{{7*7}}"

pytestmark = pytest.mark.filterwarnings("ignore::travelplanner_metric.TravelPlannerWarning")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def show(browser):
    """Opens a file. The test fails on any script error, console message or request for another resource."""
    page, problems = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def open_file(path):
        page.goto(path.as_uri())
        page.wait_for_selector(".query")
        return page

    yield open_file
    page.close()
    assert problems == []


@pytest.fixture
def report(cli, show, tmp_path):
    def run(*arguments):
        status, _, err = cli(*arguments, "--source", "sample", "--report", tmp_path / "page.html")
        assert status == 0, err
        return show(tmp_path / "page.html")

    return run


@pytest.fixture
def page_of(show, tmp_path):
    def run(plans, rows, name="run", rules="official"):
        judged = judge_all(plans, read_queries(rows), rules=rules, database="reference", keep_plans=True)
        write_atomically(tmp_path / "page.html", render_page([scored_run(name, judged, plans)]))
        return show(tmp_path / "page.html")

    return run


@pytest.fixture
def example(sample):
    return sample / "example_submission.jsonl"


def listed(page):
    return [int(text.strip("# ")) for text in page.locator(".query > summary > span > b").all_inner_texts()]


def opened(page, position):
    query = page.locator(".query").nth(position)
    query.locator("> summary").click()
    query.locator(".body").wait_for(state="attached")
    return query


def words(locator):
    return " ".join(locator.inner_text().split())


def fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    return page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_summary_has_the_rates_the_chart_the_grid_and_both_rules(report, example):
    page = report("score", example)
    assert "invented sample" in words(page.locator("header"))
    assert "Final pass 44.4% [18.9, 73.3]" in words(page.locator("#rates"))
    assert page.locator("#constraints .bar").count() == 13
    assert "Budget 55.6% 5/9" in words(page.locator("#constraints"))
    assert page.get_by_role("img", name="5 passed, 2 failed, 2 not judged").count() == 1
    assert "Rate official strict" in words(page.locator("#rules"))
    assert "Final pass 44.4 33.3" in words(page.locator("#rules"))
    assert "easy 100.0% 1/1 0.0% 0/1 0.0% 0/1 medium" in words(page.locator("#grid"))
    page.select_option("#grid-rate", "commonsense_micro_pass_rate")
    assert "easy 100.0% 8/8 87.5% 7/8 87.5% 7/8 medium" in words(page.locator("#grid"))


def test_filters_combine(report, example):
    page = report("score", example)
    assert listed(page) == list(range(1, 10))
    for control, value, expected in [
        ("failed", "pass", [1, 6, 7, 8]),
        ("failed", "unjudged", [2, 9]),
        ("failed", "delivery", [9]),
        ("failed", "budget", [4, 5]),
        ("days", "5", [5]),
        ("level", "easy", []),
        ("failed", "fail", [2]),
    ]:
        page.select_option(f"#{control}", value)
        assert listed(page) == expected
        assert words(page.locator("#count")) == f"{len(expected)} of 9 plans"
    page.get_by_role("button", name="Diverse Restaurants").click()
    assert listed(page) == [3]
    page.select_option("#failed", "")
    for text, expected in [("#7", [7]), ("to vexley", [4])]:
        page.fill("#search", text)
        assert listed(page) == expected


def test_an_opened_plan_marks_the_cell_and_itemises_the_cost(report, example, sample_rows):
    page = report("score", example)
    invented, dear, driven = opened(page, 1), opened(page, 3), opened(page, 7)
    assert words(invented.locator("blockquote")) == sample_rows["validation"][1]["query"]
    assert invented.locator(".day").count() == 5
    assert invented.locator(".offending").count() == 1
    assert words(invented.locator(".day").nth(1).locator(".offending")) == (
        "Lunch The Gilded Turnip, Brindlemoor ✗ Within Sandbox: Lunch is not in the sandbox."
    )
    assert "No cost or hard checks" in words(invented)
    assert words(dear.locator(".cost h4")) == "Cost: $3,132 of $3,100, ✗ $32 over"
    amounts = dear.locator(".cost tbody .number").all_inner_texts()
    assert sum(float(amount[1:].replace(",", "")) for amount in amounts) == 3132
    assert "The strict rules also find ✗ Within Sandbox" in words(driven)
    assert fits_a_phone(page)


def test_hostile_text_stays_text(page_of, sample_rows, solutions):
    rows, plans = sample_rows["validation"][:3], solutions["validation"][:3]
    rows[0].update(query=MARKUP, level=f'">{MARKUP}')
    plans[0][1]["lunch"] = f"{MARKUP}\x1b\u202e\ud800"
    plans[1][0]["transportation"] += f", {MARKUP}"  # still passes, and so is on the bill
    plans[2] = MARKUP
    page = page_of(plans, rows, name=f"</title>{MARKUP}")
    first, billed, unread = (opened(page, position) for position in range(3))
    assert page.evaluate("window.ran") is None
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert first.locator(".offending .value").inner_text() == rf"{MARKUP}\x1b\u202e\ud800"
    for place in (page.locator("h1"), first.locator("blockquote"), billed.locator(".cost"), unread.locator("pre")):
        assert MARKUP in place.inner_text()
    page.select_option("#level", f'">{MARKUP}')
    assert listed(page) == [1]


def test_malformed_plans_all_open(page_of, sample_rows, solutions, tmp_path):
    deep = circle = []
    circle.append(circle)
    for _ in range(5000):
        deep = [deep]
    good = solutions["validation"][0]
    odd = [deep, circle, float("nan"), float("inf"), 10**5000, {"a": {1}}, b"\xff", None, "x" * 10**6, "\udfff"]
    plans = [*odd, *([value] for value in odd), [{}], good[:2], good * 500, {"plan": {"plan": good}}]
    plans += [[dict.fromkeys(good[0], value), *good[1:]] for value in odd]
    plans += [[good[0], {**good[1], "attraction": value, "note": value}, good[2]] for value in odd]
    rows = [{**sample_rows["validation"][0], "budget": 10**5 + at, "sample_id": at} for at in range(len(plans))]
    page = page_of(plans, rows)
    page.evaluate("document.querySelectorAll('.query').forEach((query) => { query.open = true; })")
    page.wait_for_selector(f":nth-match(.body, {len(plans)})", state="attached")
    assert "Day 3 ✗ Complete Information: The whole day is missing" in words(page.locator(".query").nth(21))
    assert "which no check reads: 1497" in words(page.locator(".query").nth(22))
    assert "The strict rules" not in words(page.locator(".query").nth(23))
    assert "undefined" not in words(page.locator("#list"))
    assert (tmp_path / "page.html").stat().st_size < 300_000
    assert fits_a_phone(page)


def test_rows_without_dates_get_a_page_without_strict(page_of, sample_rows, solutions):
    page = page_of(solutions["validation"][:1], [{**sample_rows["validation"][0], "dates": []}], rules="paper")
    assert "Rate official strict paper" in words(page.locator("#rules"))
    assert "Final pass 100.0 - 100.0 The strict rules need the dates" in words(page.locator("#rules"))


def test_a_thousand_plans_are_laid_out_only_when_asked_for(page_of, sample_rows, solutions):
    rows = [{**sample_rows["validation"][0], "budget": 10**5 + at, "sample_id": at} for at in range(1000)]
    page = page_of([solutions["validation"][0]] * 999 + [None], rows)
    assert (len(listed(page)), page.locator(".day").count()) == (200, 0)
    for _ in range(4):
        page.click("#show-more")
    assert listed(page) == list(range(1000))
    assert page.locator("#show-more").is_hidden()
    page.select_option("#failed", "fail")
    assert listed(page) == [999]


def test_attempts_are_listed_under_their_query(report, solutions, tmp_path):
    plan = solutions["validation"][0]
    records = [{"idx": 1, "attempt": at, "plan": None if at == 3 else plan} for at in range(1, 6)]
    page = report("score", write_jsonl(tmp_path / "run.jsonl", records), "--subset")
    assert "pass@k" in words(page.locator("#rates"))
    page.select_option("#failed", "delivery")
    assert words(page.locator("#count")) == "1 of 5 plans"
    query = opened(page, 0)
    assert "4 of 5 pass" in words(query)
    assert query.locator(".plan").count() == 5
    assert "attempt 3" in words(query.locator(".plan[open]"))


def test_a_comparison_shows_every_run_even_a_saved_one(cli, report, example, solutions, tmp_path):
    saved = tmp_path / "saved.json"
    cli("score", example, "--source", "sample", "--details", "--output", saved)
    result = json.loads(saved.read_text())
    result["plans"][1]["reasons"]["within_sandbox"] += MARKUP
    result["breakdown"]["reasons"][0]["reason"] = MARKUP
    saved.write_text(json.dumps(result))
    plans = [None, *solutions["validation"][1:]]
    better = write_jsonl(tmp_path / "better.jsonl", [{"idx": at, "plan": plan} for at, plan in enumerate(plans, 1)])
    page = report("compare", saved, better, example)
    assert "Final pass +44.4" in words(page.locator(".comparison").first)
    assert "Final pass A 44.4 - B 88.9 88.9 C 44.4 33.3" in words(page.locator("#rules"))
    page.select_option("#failed", "delivery")
    page.select_option("#run", "1")
    assert listed(page) == [1]
    page.get_by_role("button", name="Queries won: 5").click()
    assert listed(page) == [2, 3, 4, 5, 9]
    first, second, third = opened(page, 0).locator(".plan").all()
    third.locator(".offending").wait_for()
    assert "A saved result has no itinerary" in words(first)
    assert "B ✓ Pass" in words(second)
    assert page.locator("img").count() == 0
    assert fits_a_phone(page)
