"""The web app's screens, in Chromium."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.server.browsing import click, drop, profile, say

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def api(server):
    return server.client("eve", "expert")


@pytest.fixture
def visit(browser, server):
    with profile(browser, server.url) as tab:
        yield lambda address, name="eve", role="expert": tab(address, server.token(name, role))


def test_the_chat_tells_known_inferred_and_unknown_apart_and_learns_from_a_click(visit, api):
    page = visit("chat")
    say(page, "Where was Alma Arden born?")
    expect(page.locator(".reply.known")).to_contain_text("world.tsv")
    say(page, "Is Odile a citizen of France?")
    expect(page.locator(".reply.unknown")).to_contain_text("Where was Odile born?")
    say(page, "In Lyon.")
    expect(page.locator(".reply.inferred .node text")).to_have_text(["Odile", "Lyon", "France"])
    expect(page.locator(".edge.guessed")).to_contain_text("is a citizen of")
    looks = page.locator(".reply").evaluate_all("all => all.map((one) => getComputedStyle(one).borderStyle)")
    assert looks == ["solid", "dotted", "dashed"]

    page.reload()
    click(page, "Yes")
    expect(page.locator(".reply").last).to_contain_text("Noted")
    assert ("Odile", "is a citizen of", "France") in api.facts(subject="Odile")


@pytest.mark.parametrize(("name", "choice", "status"), [("Pia", "No", "known"), ("Quim", "I don't know", "inferred")])
def test_a_click_denies_a_guess_or_leaves_it(visit, api, name, choice, status):
    api.call("tell", what=[name, "was born in", "Porto"])
    page = visit("chat")
    say(page, f"Is {name} a citizen of Portugal?")
    click(page, choice)
    expect(page.locator(".reply")).to_have_count(2)
    answer = api.call("ask", question=[name, "is a citizen of", "Portugal"])
    assert (answer["status"], answer["value"]) == (status, choice != "No")


def test_the_whole_inbox_can_be_worked_from_the_keyboard(visit, api, server):
    api.call("ask", question="What is the door code?")
    server.client("carl", "contributor").call("tell", what=[["Rui", "plays", "oboe"], ["Rui", "plays", "harp"]])
    born = [("Hugo Cole", "Braga"), ("Sunniva", "Turku"), ("Gerta Arden", "Lyon")]
    api.call("tell", what=[[name, "was born in", city] for name, city in born])
    page = visit("inbox")

    def work(item, *keys, then):
        expect(page.locator(".items > li:focus")).to_contain_text(item)
        for key in keys:
            page.keyboard.press(key)
        expect(page.get_by_role("status")).to_contain_text(then)

    def turn_to(*tabs):
        for tab in tabs:
            page.keyboard.press("ArrowRight")
            expect(page.locator(".tabs [aria-current]")).to_have_attribute("href", f"#/inbox?tab={tab}")

    work("door code", "Delete", then="Dismissed")
    page.keyboard.press("Control+z")
    work("door code", *"4711", "Enter", then="Learned")
    turn_to("answers", "statements", "unconfirmed")
    work("oboe", "ArrowDown", "n", then="Rejected")
    work("oboe", "y", then="Confirmed")
    turn_to("conflicts")
    work("Hugo Cole", "2", then="denied")
    facts = api.read("stats")["facts"]
    turn_to("suggested")
    work("%", "y", then="Stored")
    assert api.read("stats")["facts"] == facts + 1
    turn_to("doubted", "duplicates")
    work("one keystroke apart", "y", then="Merged")

    assert api.call("ask", question="What is the door code?")["value"] == "4711"
    assert api.facts(subject="Rui") == [("Rui", "plays", "oboe")]
    assert len(api.facts(subject="Hugo Cole", relation="was born in")) == 1
    assert api.read("entity", key="Gerta Arden")["entity"]["key"] == "Greta Arden"


def test_search_leads_to_an_entity_whose_facts_can_be_traced_forgotten_and_merged(visit, api):
    api.call("tell", what=[["AC/DC", "formed in", "Sydney"], ["AC/DC", "plays", "polka"]], source="sleeve notes")
    api.call("tell", what=["Acca Dacca", "plays", "rock"])
    page = visit("search")
    page.get_by_role("searchbox").fill("c/d")
    page.keyboard.press("Enter")
    expect(page.locator(".node")).to_have_count(3)

    row = page.locator(".rows > li", has_text="polka")
    click(row, "History")
    expect(row.locator(".history")).to_contain_text("by evesleeve notes")
    click(row, "Forget")
    click(page.get_by_role("dialog"), "Forget")
    expect(row).to_have_count(0)

    click(page, "Merge…")
    page.get_by_role("searchbox").fill("acca")
    page.get_by_role("button", name="Acca Dacca").click()
    click(page, "Merge")
    expect(page.locator("h1")).to_have_text("Acca Dacca")
    assert {fact[2] for fact in api.facts(subject="AC/DC")} == {"Sydney", "rock"}


def test_a_dropped_file_with_a_bad_row_says_so_and_can_load_the_rest(visit, api):
    page = visit("overview")
    expect(page.locator(".tile").first).to_contain_text(str(api.read("stats")["facts"]))
    drop(page, "desks.csv", "subject,relation,object\nWim,sits at,desk 1\nXia,,desk 2\nYann,sits at,desk 3\n")
    card = page.locator(".job").first
    expect(card).to_contain_text("line 3")
    expect(card).not_to_contain_text("--")
    click(page, "Load the rest")
    expect(card).to_contain_text("2 added")
    expect(card).to_contain_text("1 row not stored")


def test_a_reader_on_a_phone_sees_only_their_pages_and_none_is_too_wide(visit, api, server):
    long = "Llanfair" * 30
    api.call("tell", what=[long, f"is twinned with {long}", "Lyon"])
    page = visit("chat", "rita", "reader")
    page.set_viewport_size({"width": 360, "height": 740})
    expect(page.locator("nav a")).to_have_text(["Chat", "Browse", "Overview"])
    for address, part in [("search?q=llan", ".row"), (f"entity?key={long}", ".node"), ("overview", ".skills")]:
        page.goto(f"{server.url}/#/{address}")
        expect(page.locator(part).first).to_be_visible()
        assert page.locator("main").evaluate("main => main.scrollWidth") <= 360
        expect(page.get_by_role("button", name="Forget")).to_have_count(0)


def test_a_name_that_is_markup_is_shown_as_text_everywhere(visit, api, server):
    api.call("tell", what=[[MARKUP, f"{MARKUP} likes", "constructor"], [MARKUP, "was born in", "Lyon"]], source=MARKUP)
    api.call("tell", what=[[MARKUP, "was born in", "Nantes"], [f"{MARKUP}!", "was born in", "Lyon"]])
    api.call("ask", question=f"Why is {MARKUP} so tall?")
    server.client(MARKUP, "contributor").call("tell", what=[MARKUP, "plays", "tuba"])
    page = visit("chat", f"{MARKUP} jr")

    def shows_it(part):
        expect(page.locator(part, has_text=MARKUP).first).to_be_attached()
        expect(page.locator("img")).to_have_count(1)  # the logo

    shows_it(".account")
    say(page, f"Where was {MARKUP} born?")
    shows_it(".said")
    shows_it(".reply")
    for tab in ("questions", "unconfirmed", "conflicts", "suggested", "duplicates"):
        page.goto(f"{server.url}/#/inbox?tab={tab}")
        expect(page.locator(".tabs [aria-current]")).to_have_attribute("href", f"#/inbox?tab={tab}")
        shows_it(".items > li")
    for address, part in [
        ("overview", ".skills"),
        ("search?q=onerror", ".row"),
        (f"entity?key={quote(MARKUP)}", ".node"),
    ]:
        page.goto(f"{server.url}/#/{address}")
        shows_it(part)
    expect(page.locator(".node text").get_by_text("constructor", exact=True)).to_be_visible()
    page.get_by_text("Whole history").click()
    shows_it(".history")
    click(page, "Forget…")
    shows_it("dialog")
    drop(page, f"{MARKUP}.csv", "")
    shows_it(".job .outcome")
