"""What a clinician does on a page."""

from playwright.sync_api import expect

PATIENT = {"age": 67, "sex": "male", "stage": "III", "site": "colon"}


def age_box(page):
    return page.get_by_role("textbox", name="Age at diagnosis")


def choose(page, group, option):
    button = page.get_by_role("radiogroup", name=group).get_by_role(
        "radio", name=option, exact=True
    )
    button.click()
    expect(button).to_be_checked()


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def enter(page, age=67, sex="male", stage="III", site="colon"):
    age_box(page).fill(str(age))
    choose(page, "Sex", sex.capitalize())
    choose(page, "Stage", stage)
    choose(page, "Site", site.capitalize())
    expect(page.locator(".oc-chart .js-line").first).to_be_attached()
    return page


def sentence(page):
    return page.locator(".oc-sentence")


def statement(page):
    return page.locator(".oc-statement")


def switch(page, group, option):
    page.get_by_role("group", name=f"What if: {group}").get_by_role(
        "button", name=option, exact=True
    ).click()


def fits_sideways(page):
    return page.evaluate(
        "[...document.querySelectorAll('html, [data-testid=stMain]')]"
        ".every(box => box.scrollWidth <= box.clientWidth)"
    )
