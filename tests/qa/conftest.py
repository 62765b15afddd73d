import pytest

import askback

STAFF = """name,Job Title,Department,Manager,Email,Employer,City,Salary,Start Date,Age,Remote
Ann Lee,Engineer,Research,Bob Stone,ann@volta.org,Volta,Lyon,"72,000",2019-03-01,34,yes
Bob Stone,Director,Research,Cleo Park,bob@volta.org,Volta,Paris,"95,000",2015-07-15,51,no
Cleo Park,CEO,Board,,cleo@volta.org,Volta,Paris,"150,000",2010-01-04,58,no
Dev Rao,Engineer,Sales,Cleo Park,dev@orbit.org,Orbit,Cork,"64,000",2021-11-30,28,yes
Will Park,Designer,Sales,Bob Stone,,Orbit,Lyon,"58,500",2021-02-08,29,no
"""
FILMS = {
    "Night Train": ("Ida Brandt", "Omar Reyes", "1979", "horror", ["Tess Wu", "Hal Moss"]),
    "Gone with the Tide": ("Ida Brandt", "Ida Brandt", "2000", "drama", ["Tess Wu"]),
    "Who Goes There": ("Ida Brandt", "Lena Fox", "2015", "comedy", ["Pia Lund"]),
    "Ember": ("Kurt Vale", "Omar Reyes", "1995", "crime", ["Hal Moss", "Pia Lund"]),
    "Aloft": ("Noor Amin", "Lena Fox", "2009", "animation", ["Sol Ortiz"]),
}
PEOPLE = [
    ("Ida Brandt", "place of birth", "Lyon"),
    ("Ida Brandt", "place of death", "Basel"),
    ("Ida Brandt", "country of citizenship", "France"),
    ("Ida Brandt", "occupation", "film director"),
    ("Kurt Vale", "place of birth", "Basel"),
    ("Kurt Vale", "country of citizenship", "Switzerland"),
    ("Kurt Vale", "occupation", "composer"),
    ("Kurt Vale", "instrument", "piano"),
    ("Kurt Vale", "spouse", "Lena Fox"),
    ("Omar Reyes", "place of birth", "Lyon"),
    ("Omar Reyes", "occupation", "composer"),
    ("Omar Reyes", "instrument", "cello"),
    ("Albert Lindqvist", "place of birth", "Uppsala"),
    ("Lyon", "is in", "France"),
    ("Basel", "is in", "Switzerland"),
]


def film_facts():
    for title, (director, writer, year, genre, cast) in FILMS.items():
        yield from [(title, "directed_by", director), (title, "author", writer), (title, "release_year", year)]
        yield from [(title, "genre", genre), *((title, "cast member", actor) for actor in cast)]


@pytest.fixture(scope="module")
def staff(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "staff.csv"
    path.write_text(STAFF)
    with askback.KnowledgeBase() as kb:
        kb.load(path)
        yield kb


@pytest.fixture
def films(kb):
    kb.tell([*film_facts(), *PEOPLE])
    return kb


@pytest.fixture
def meant():
    """The values that are known, at once or when the first reading offered is taken."""

    def values(kb, question):
        talk = kb.conversation(askback.Speaker("asker", "reader"))
        reply = talk.ask(question)
        reply = talk.reply(reply.question.options[0]) if reply.question and reply.question.options else reply
        return set(reply.answer.values) if reply.answer.status == "known" else None

    return values


@pytest.fixture
def known():
    """The values of an answer that is shown as known, in any order, or None."""

    def values(kb, question, **options):
        answer = kb.ask(question, max_questions=0, **options)
        return set(answer.values) if answer.status == "known" else None

    return values
