import json
import os
import sys
from importlib.metadata import version

import pytest

import askback

PEOPLE = "subject,relation,object\nAda,lives in,Cork\nBo,lives in,Oslo\nCork,is in,Ireland\n"


@pytest.fixture
def loaded(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    with askback.KnowledgeBase(tmp_path / "team.kb") as kb:
        kb.load(tmp_path / "people.csv")
    return "team.kb"


def test_load_ask_and_list(run, tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    assert run("load", "team.kb", "people.csv").stdout == "3 added.\n"
    assert run("ask", "team.kb", "Where does Ada live?").stdout == "Ada lives in Cork.\n"
    assert run("facts", "team.kb", "_", "lives in", "_").stdout == "Ada\tlives in\tCork\nBo\tlives in\tOslo\n"
    answer = json.loads(run("ask", "team.kb", "Ada", "lives in", "Cork", "--json").stdout)
    assert (answer["status"], answer["value"], answer["probability"]) == ("known", True, 1)
    assert answer["evidence"][0]["facts"] == [{"subject": "Ada", "relation": "lives in", "object": "Cork"}]


def test_tell_forget_and_history(run, loaded):
    assert run("tell", loaded, "Cy", "lives in", "Rome", "--speaker", "cy").returncode == 0
    assert run("forget", loaded, "--speaker", "cy").stdout == "1 retracted.\n"
    assert [line.split("\t")[1] for line in run("history", loaded, "Cy").stdout.splitlines()] == ["told", "retracted"]


def test_removing_a_source_says_what_went_or_which_was_meant(run, tmp_path):
    (tmp_path / "docs").mkdir()
    (rules := tmp_path / "docs" / "rules.md").write_text("# Rules\n\nPlease wash your own cup.\n")
    with askback.KnowledgeBase(tmp_path / "team.kb") as kb:
        kb.load(rules)
    for command in ("forget", "erase"):
        assert f"Did you mean --source {str(rules)!r}?" in run(command, "team.kb", "--source", "rules.md").stdout
    assert run("forget", "team.kb", "--source", "docs").stdout == f"Removed the source {rules}: 1 passage.\n"


def test_an_open_question_is_answered_from_the_inbox(run, loaded):
    assert "don't know" in run("ask", loaded, "What is the wifi password?").stdout
    [item] = json.loads(run("inbox", loaded, "--json").stdout)
    assert run("inbox", loaded, item["id"], "swordfish").returncode == 0
    assert "swordfish" in run("ask", loaded, "What is the wifi password?").stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 4, "binary"),
        (None, "people.csv"),
        (PEOPLE.encode() + b"Cy,lives in\n", "line 5"),
        (PEOPLE.encode() + b" ,lives in,Rome\n", "line 5"),
    ],
)
def test_a_bad_file_gets_a_short_message_and_creates_nothing(run, tmp_path, content, message):
    if content is not None:
        (tmp_path / "people.csv").write_bytes(content)
    result = run("load", "team.kb", "people.csv")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
    assert not (tmp_path / "team.kb").exists()


def test_reading_creates_no_file(run, tmp_path):
    result = run("ask", "typo.kb", "Where does Ada live?")
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "typo.kb does not exist" in result.stderr


def test_a_name_cannot_control_the_terminal(run, loaded):
    run("tell", loaded, "Eve\x1b[2J", "says", "a\tb\nc [red]")
    assert run("facts", loaded, "_", "says", "_").stdout == "Eve\\x1b[2J\tsays\ta\\tb\\nc [red]\n"


def test_names_keep_their_spelling_in_the_c_locale(run):
    plain = {**os.environ, "LANG": "C", "LC_ALL": "C"}
    for sentence in ["Łucja lives in Łódź.", "Łucja lives in Ło\u0301dz\u0301."]:
        run("tell", "team.kb", sentence, env=plain)
    assert run("facts", "team.kb", env=plain).stdout == "Łucja\tlives in\tŁódź\n"


def test_a_letter_that_the_outputs_encoding_lacks_is_escaped(run, loaded, tmp_path):
    with askback.KnowledgeBase(tmp_path / loaded) as kb:
        kb.tell(("Łucja", "sings", "alto"))
    listed = run("facts", loaded, "_", "sings", "_", env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert listed.stdout == "\\u0141ucja\tsings\talto\n"


def test_a_missing_model_says_how_to_supply_it(run, loaded, tmp_path):
    offline = {**os.environ, "ASKBACK_MODELS": str(tmp_path / "people.csv" / "models")}  # nothing can be put there
    result = run("tell", loaded, "Cy lives in Rome.", env=offline)
    assert (result.returncode, "ASKBACK_MODELS" in result.stderr, "Traceback" in result.stderr) == (1, True, False)
    assert run("ask", loaded, "Ada", "lives in", "_", env=offline).stdout == "Ada lives in Cork.\n"


def test_the_demo_plays_itself_without_a_terminal(run):
    played = run("demo").stdout.splitlines()
    replies = [line for line in played[1:] if line.startswith("askback> ")]
    assert "Saint-Exupéry" in replies[0]
    assert "Probably yes" in replies[1]
    assert replies[3].endswith("Where was Odile born?")
    assert "Odile was born in Lyon, and Lyon is in France" in replies[4]
    assert replies[5] == "askback> Noted: Odile is a citizen of France."


def test_chat_on_a_terminal_recalls_an_earlier_line(loaded, tmp_path):
    import pexpect

    for keys in ["Where does Ada live?\r", "\x1b[A\r"]:
        chat = pexpect.spawn(sys.executable, ["-m", "askback", "chat", loaded], cwd=tmp_path, timeout=120)
        chat.expect("you>")
        chat.send(keys)
        chat.expect("Ada lives in Cork")
        chat.expect("you>")
        chat.sendeof()
        chat.expect(pexpect.EOF)
        assert chat.wait() == 0


def test_version(run):
    assert run("--version").stdout == f"askback {version('askback')}\n"
