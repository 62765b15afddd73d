"""Driving the web app in Chromium."""

from contextlib import contextmanager

from playwright.sync_api import expect


@contextmanager
def profile(browser, url):
    """One person's browser. Gives a function that opens a tab, and signs in if it is given a token.

    Afterwards, nothing may have been thrown, alerted or fetched from elsewhere.
    """
    context, faults = browser.new_context(ignore_https_errors=True), []

    def tab(address, token=None):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.goto(f"{url}/#/{address}")
        if token:
            sign_in(page, token)
        expect(page.locator("nav a").first).to_be_visible()
        return page

    with context:
        yield tab
    assert faults == []


def sign_in(page, token):
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def go(page, address):
    page.goto(f"{page.url.partition('#')[0]}#/{address}")


def say(page, text):
    expect(page.locator(".thinking")).to_have_count(0)
    page.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")


def click(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def drop(page, name, text):
    script = (
        "([name, text]) => { const files = new DataTransfer(); files.items.add(new File([text], name)); return files }"
    )
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(script, [name, text])})
