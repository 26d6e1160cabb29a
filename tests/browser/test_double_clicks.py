"""A button pressed twice acts once, and shows what it did."""

import sys

import pytest
from playwright.sync_api import expect

from core.store import tokens
from core.store.database import reading
from core.workflows.cases.stored import case_records
from core.workflows.jobs import cancel, jobs_of
from tests.relay import relay_to
from tests.site import patients
from tests.support import serving

from .steps import choose, close_dialog, enter, press, settled


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving([sys.executable, "-m", "oncurve"], tmp_path_factory.mktemp("clicks")) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def relay(site, monkeypatch):
    monkeypatch.setenv("ONCURVE_HOME", str(site.home))
    with relay_to(site.url) as relay:
        yield relay


def double_click(page, label, relay):
    """The second click comes after the page has been drawn again, wherever that puts things."""
    target = page.get_by_role("button", name=label, exact=True)
    target.click()
    page.wait_for_timeout(200)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def press_again_as_nothing_happens(page, label, relay):
    relay.stall()
    for _ in range(2):
        page.get_by_role("button", name=label, exact=True).press("Enter")
        page.wait_for_timeout(100)
    relay.mend()


TWICE = (double_click, press_again_as_nothing_happens)


def assert_shows(page, text):
    expect(page.get_by_text(text)).to_be_visible()
    expect(settled(page).get_by_text(text)).to_be_visible()
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def fill(page, label, text):
    page.get_by_role("textbox", name=label).fill(text)
    page.keyboard.press("Tab")


def test_pin_and_remove(visit, relay):
    page = enter(visit(url=relay.url))
    for stage, letter in zip(("I", "II", "III"), "ABC", strict=True):
        choose(page, "Stage", stage)
        double_click(settled(page), "Pin", relay)
        assert_shows(page, f"Pinned as {letter}.")
    press(page, "Compare (3)")
    stages = page.get_by_role("dialog").get_by_role("row", name="Stage").locator("td")
    expect(stages).to_have_text(["I", "II", "III"])
    double_click(page, "Remove A", relay)
    expect(stages).to_have_text(["II", "III"])
    press_again_as_nothing_happens(page, "Remove A", relay)
    expect(page.get_by_role("dialog")).to_contain_text("Sex: Male; Stage: III")
    close_dialog(page)
    expect(page.get_by_role("button", name="Compare (1)")).to_be_visible()


def test_create_a_token(visit, relay):
    page = visit("tokens", url=relay.url)
    for made, twice in enumerate(TWICE, 1):
        fill(page, "What will use it", f"System {made}")
        twice(page, "Create a token", relay)
        assert_shows(page, "Copy the token now")
        with reading() as db:
            assert len(tokens.listing(db)) == made
            secret = page.get_by_test_id("stCode").inner_text().strip()
            assert tokens.active(db, secret).name == f"System {made}"
        press(page, "Hide the token")
        expect(page.get_by_test_id("stCode")).to_have_count(0)


def bring(page, file):
    settled(page).locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_role("button", name="Confirm")).to_be_enabled()
    press(page, "Confirm")
    expect(page.get_by_role("button", name="Change the mapping")).to_be_visible()


def test_store(visit, relay, write):
    page = visit("cases", url=relay.url)
    for stored, twice in enumerate(TWICE, 1):
        fill(page, "Patient ID", f"case {stored}")
        fill(page, "Age at diagnosis", "67")
        for group, option in (("Sex", "Male"), ("Stage", "III"), ("Site", "Colon")):
            choose(page, group, option)
        page.get_by_role("radiogroup", name="When last known").get_by_text("Alive").click()
        fill(page, "Or months of follow-up", "12")
        twice(settled(page), "Store the case", relay)
        expect(page.get_by_role("textbox", name="Patient ID")).to_have_value("")
        assert_shows(page, "The case was stored.")
        assert len(case_records("colorectal")) == stored
    page.get_by_role("tab", name="Add a file").click()
    expect(page.get_by_text("is already stored gets its follow-up")).to_be_visible()
    bring(page, write(patients(20).to_csv(index=False)))
    press_again_as_nothing_happens(settled(page), "Store these 20 rows", relay)
    assert_shows(page, "20 added")


def test_start_training(visit, relay, write):
    page = visit("own-patients", url=relay.url)
    expect(page.get_by_role("button", name="Try it with simulated patients")).to_be_visible()
    bring(page, write(patients(300, hazard=3).to_csv(index=False)))
    page.get_by_role("tab", name="Retrain").click()
    for started, twice in enumerate(TWICE, 1):
        fill(page, "Name of the new model", f"ours-{started}")
        twice(page, "Start training", relay)
        expect(page.get_by_text(f"Training has started, as job {started}.")).to_be_visible()
        cancel(started, "a test")
        expect(settled(page).get_by_test_id("stAlertContentError")).to_have_count(0)
        assert len(jobs_of("colorectal")) == started
