"""A question may lean on the turns before it."""

import pytest


@pytest.mark.parametrize(
    ("first", "then", "expected"),
    [
        ("Who is Ann's manager?", "and his email?", ["bob@volta.org"]),
        ("What is Ann's email?", "And Dev?", ["dev@orbit.org"]),
        ("What is Ann's email?", "what about the salary?", ["72,000"]),
        ("Who is in Sales?", "What is the salary of the first one?", ["64,000"]),
        ("Who is in Sales?", "only in Lyon", ["Will Park"]),
    ],
)
def test_a_follow_up_is_read_in_full(staff, first, then, expected):
    talk = staff.conversation()
    talk.ask(first)
    answer = talk.ask(then).answer
    assert (answer.status, answer.values) == ("known", expected)
