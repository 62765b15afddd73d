"""Whole jobs in the web app, each from an empty base."""

from pathlib import Path

from playwright.sync_api import expect

import askback
from askback import demo
from tests.server.browsing import click, drop, go, profile, say, sign_in
from tests.server.proxy import tls_proxy
from tests.server.running import Server

STAFF = """badge,login,full name,desk,salary
7,ines,Ines O'Brien,North,900
8,jo,Jo Adler,South,10000
9,kit,Kit Moreau,North,95
"""


def test_a_sheet_is_previewed_loaded_corrected_and_still_right_after_a_restart(browser, location):
    with Server(location) as server, profile(browser, server.url) as tab:
        page = tab("load")
        drop(page, "wrong.csv", "subject,relation,object\nJo Adler,keeps,bees\n")
        wrong = page.locator(".source-list li", has_text="wrong.csv")
        click(wrong, "Remove")
        click(page.get_by_role("dialog"), "Remove")
        expect(wrong).to_have_count(0)

        drop(page, "staff.csv", STAFF)
        page.get_by_label("Told apart by").select_option("login")
        expect(page.locator(".table-editor td").first).to_have_text("7")
        assert server.client().facts() == []
        click(page, "Load")
        expect(page.locator(".source-list")).to_contain_text("3 rows")

        go(page, "tables")
        page.get_by_role("link", name="salary").click()
        expect(page.locator("td:last-child")).to_have_text(["95", "900", "10000"])
        go(page, "search?q=o\u2019brien")
        page.locator("a.row").click()
        desk = page.locator(".rows:not(.timeline) > li", has_text="desk")
        for value in ("East", "West"):
            click(desk, "Edit")
            page.get_by_label("Value", exact=True).fill(value)
            click(page, "Save")
            expect(desk).to_contain_text(value)
        click(page, "Undo")
        expect(desk).to_contain_text("East")

    with Server(location) as server, profile(browser, server.url) as tab:
        page = tab("search?q=ines")
        page.locator("a.row", has_text="Brien").click()
        expect(page.locator(".timeline li", has_text="North")).to_contain_text("Ended")
        expect(page.locator(".timeline li", has_text="East")).to_contain_text("Now")
    with askback.KnowledgeBase(location) as kb:
        assert [table.key for table in kb.schema().types] == [["login"]]
        assert kb.facts((None, "keeps", None)) == []


def test_a_teams_files_are_loaded_together_asked_about_and_curated_from_two_tabs(browser, tmp_path):
    location, files = tmp_path / "team.kb", Path(demo.__file__).parent / "team"
    with Server(location) as server, profile(browser, server.url) as tab:
        page = tab("chat")
        click(page, "Load your files")
        names = ["staff.csv", "customers.csv", "handbook.md", "faq.csv"]
        page.get_by_label("Choose files").set_input_files([files / name for name in names])
        staff, customers = (page.locator(".job", has_text=name) for name in names[:2])
        expect(customers.get_by_label("Kind of account manager id")).to_have_value("number")
        click(staff, "Load")
        expect(page.locator(".source-list li")).to_have_count(3)
        expect(customers.get_by_label("Kind of country")).to_contain_text("link to staff")
        click(customers, "Load")  # it now links to the staff, which its preview did not show
        expect(customers.get_by_label("Kind of account manager id")).to_have_value("link to staff")
        click(customers, "Load")
        expect(customers).to_contain_text("account manager id links to staff")

        go(page, "chat")
        say(page, "When do I need a doctor's note?")
        page.get_by_role("button", name="Sickness").click()
        expect(page.locator(".document .cited")).to_contain_text("from the eighth day")
        click(page, "Close")
        say(page, "Who is the manager of Wout Declercq?")
        click(page, "Other readings")
        click(page, "the staff whose manager is Wout Declercq")
        expect(page.locator(".reply.known").last).to_contain_text("Fien Jacobs")

        go(page, "answers?q=warranty")
        other = tab("answers?q=warranty")
        for one, answer in [(other, "Five years."), (page, "One year.")]:
            click(one, "Edit")
            one.get_by_role("textbox", name="Answer").fill(answer)
            click(one, "Save")
            expect(other.locator(".hit")).to_contain_text("Five years.")
        expect(page.get_by_role("alert")).to_contain_text("since you looked")
        click(page, "Cancel")

        for one in (page, other):
            go(one, "rules")
            expect(one.locator(".rows")).to_have_count(1)
        rule = page.locator(".rows p").first.inner_text()
        other.get_by_role("button", name="Veto").first.click()
        expect(other.get_by_role("heading", name="Vetoed")).to_be_visible()
        page.get_by_role("button", name="Veto").first.click()
        expect(page.get_by_role("status")).to_contain_text("has vetoed that rule")
        page.get_by_text("Exceptions").first.click()
        exception = page.locator("details[open] li").first
        subject = exception.get_by_role("link").first.inner_text()
        click(exception, "Edit")
        page.get_by_label("Value", exact=True).fill("Put right")
        click(page, "Save")
        expect(page.get_by_role("status")).to_contain_text("Changed")

    with askback.KnowledgeBase(location) as kb:
        assert kb.ask("How long is the warranty?").value == "Five years."
        assert [one.text for one in kb.rules(vetoed=True)] == [rule]
        assert [fact.subject for fact in kb.facts((None, None, "Put right"))] == [subject]


def test_two_people_on_two_servers_over_postgresql_one_behind_tls(browser, postgresql, tmp_path):
    location = postgresql.new_database()
    with (
        Server(location) as first,
        Server(location) as second,
        tls_proxy(second.url, tmp_path) as proxied,
        profile(browser, first.url) as eves,
        profile(browser, proxied) as carls,
    ):
        eve = eves("people")

        def admit(label, name, role):
            click(eve, label)
            eve.get_by_label("Name").fill(name)
            eve.get_by_label("Role").select_option(role)
            click(eve, "Make the token")
            token = eve.get_by_label("New token").input_value()
            click(eve, "Done")
            expect(eve.locator(".rows")).to_contain_text(name)
            return token

        admit("Make my token", "eve", "expert")
        token = admit("Add a person", "carl", "contributor")
        carl = carls("chat", token)
        say(carl, "Rui plays the oboe.\nSana plays the harp.\nTam plays the tuba.")
        expect(carl.locator(".reply")).to_contain_text("harp")

        # A second tab that has missed a turn is brought up to date, and keeps what was typed.
        other = carls("chat")
        expect(other.locator(".reply")).to_have_count(1)
        say(carl, "How do we order toner?")
        expect(carl.locator(".reply")).to_have_count(2)
        say(other, "Yes")
        expect(other.locator(".reply")).to_have_count(2)
        other.reload()
        expect(other.get_by_label("Message")).to_have_value("Yes")

        go(other, "overview")
        go(carl, "search")
        go(eve, "inbox")
        eve.get_by_label("Answer").fill("Fill in the supplies form.\nIt comes on Fridays.")
        expect(eve.locator(".items")).to_contain_text("This will store")
        eve.keyboard.press("Enter")
        expect(eve.locator(".items")).to_contain_text("No question is waiting")
        go(carl, "chat")
        for _ in range(2):
            expect(carl.locator(".arrived")).to_contain_text("It comes on Fridays.")
            carl.reload()

        # An action on what has been settled meanwhile is refused, and a double click settles one row.
        go(eve, "inbox?tab=unconfirmed")
        stale = eves("inbox?tab=unconfirmed")
        expect(stale.locator(".items > li")).to_have_count(3)
        eve.get_by_role("button", name="True").first.dblclick(delay=150)
        expect(eve.locator(".items > li")).to_have_count(2)
        stale.get_by_role("button", name="False").first.click()
        expect(stale.get_by_role("status")).to_contain_text("eve has told")

        go(eve, "people")
        click(eve.locator("li", has_text="carl"), "Revoke")
        click(eve.get_by_role("dialog"), "Revoke")
        expect(eve.get_by_role("status")).to_contain_text("2 unconfirmed facts withdrawn")
        say(carl, "Who plays the oboe?")
        expect(carl.get_by_role("alert")).to_contain_text("revoked")
        sign_in(carl, second.token("rita", "reader"))
        expect(other.locator(".account")).to_contain_text("rita")
    with askback.KnowledgeBase(location) as kb:
        assert [fact.subject for fact in kb.facts((None, "plays", None))] == ["Rui"]
