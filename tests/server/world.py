"""Forty people, each a citizen of the country that they were born in."""

CITIES = {"Lyon": "France", "Nantes": "France", "Porto": "Portugal", "Braga": "Portugal", "Turku": "Finland"}
FIRST = ["Alma", "Bruno", "Celia", "Dario", "Edith", "Felix", "Greta", "Hugo"]
LAST = ["Arden", "Birch", "Cole", "Dunne", "Ellery"]

FACTS = [(city, "is in", country) for city, country in CITIES.items()]
for last, (city, country) in zip(LAST, CITIES.items(), strict=True):
    for first in FIRST:
        FACTS += [(f"{first} {last}", "was born in", city), (f"{first} {last}", "is a citizen of", country)]
