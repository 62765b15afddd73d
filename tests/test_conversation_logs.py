import json

import pytest

SAID = [("Mira", "I adopted a greyhound."), ("Teo", "The boiler is leaking again.")]
LOGS = {
    "turns.jsonl": "\n".join(json.dumps({"speaker": s, "text": t, "time": "2025-03-14T09:30"}) for s, t in SAID),
    "sessions.json": json.dumps(
        {"chats": [{"time": "9:30 am on 14 March, 2025", "turns": [{"speaker": s, "text": t} for s, t in SAID]}]}
    ),
    "slack.json": json.dumps(
        [
            {"type": "message", "user": "U1", "user_profile": {"real_name": s}, "text": t, "ts": "1741944600.1"}
            for s, t in SAID
        ]
    ),
    "phone.txt": "\ufeff" + "".join(f"14/03/2025, 09:30 - {s}: {t}\r\n" for s, t in SAID),
}


@pytest.mark.parametrize("name", LOGS)
def test_a_log_loads_as_turns_with_speakers_and_times(kb, tmp_path, name):
    (tmp_path / name).write_bytes(LOGS[name].encode())
    assert kb.load(tmp_path / name).passages == 2
    [hit] = kb.search("plumbing trouble with the boiler", 1)
    assert (hit.text, hit.heading) == ("Teo: The boiler is leaking again.", "14 March 2025, 09:30")


def test_a_person_states_facts_and_a_model_does_not(kb, tmp_path):
    turns = [{"role": "Mira", "content": "I live in Porto."}, {"role": "assistant", "content": "Teo lives in Graz."}]
    (tmp_path / "chat.json").write_text(json.dumps({"messages": turns}))
    kb.load(tmp_path / "chat.json")
    assert kb.facts() == [("Mira", "lives in", "Porto")]


def test_a_table_with_an_author_and_a_text_is_still_a_table(kb, tmp_path):
    reviews = [{"author": "Mira", "text": "Good", "stars": 4}, {"author": "Teo", "text": "Loud", "stars": 2}]
    (tmp_path / "reviews.json").write_text(json.dumps(reviews))
    assert kb.load(tmp_path / "reviews.json").passages == 0
    assert len(kb.facts((None, "stars", None))) == 2
