import pytest

CITIES = {
    "France": ["Lyon", "Paris", "Nice"],
    "Italy": ["Rome", "Turin", "Pisa"],
    "Spain": ["Vigo", "Madrid", "Seville"],
    "Peru": ["Lima", "Cusco", "Piura"],
}


class User:
    """Knows some facts, and gives the first that fits the question."""

    def __init__(self, *facts):
        self.facts = list(facts)
        self.questions = []

    def __call__(self, question):
        self.questions.append(question)
        for fact in self.facts:
            readings = [fact, fact[::-1]] if question.relation is None else [fact]
            if any(all(a in (None, b) for a, b in zip(question.pattern, one, strict=True)) for one in readings):
                self.facts.remove(fact)
                return [fact]
        return None

    @property
    def patterns(self):
        return [question.pattern for question in self.questions]


@pytest.fixture
def user():
    return User


@pytest.fixture
def people(kb):
    """Thirty-six people, each a citizen of the country where they were born, and each with an e-mail address."""
    for country, cities in CITIES.items():
        kb.tell((city, "is in", country) for city in cities)
        for person, city in [(f"{city} {number}", city) for city in cities for number in range(3)]:
            address = f"{person.replace(' ', '')}@example.org"
            kb.tell([(person, "born in", city), (person, "citizen of", country), (person, "email", address)])
    return kb
