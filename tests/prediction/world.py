"""Generated worlds whose rules are known: people, towns, countries and firms; and an inventory of devices."""

import random
from dataclasses import dataclass


@dataclass
class World:
    facts: list
    missing: list  # true citizenships that were left out

    @property
    def wrong(self):
        return [(person, relation, f"Land {(int(land.split()[1]) + 1) % 8}") for person, relation, land in self.missing]


def world(people=240, seed=0):
    chance = random.Random(seed)
    facts, missing = [(f"Town {n}", "is in", f"Land {n % 8}") for n in range(32)], []
    for n in range(people):
        person, town = f"Person {n}", chance.randrange(32)
        facts += [(person, "was born in", f"Town {town}"), (person, "works at", f"Firm {chance.randrange(12)}")]
        (missing if n % 8 == 0 else facts).append((person, "is a citizen of", f"Land {town % 8}"))
        if n % 8:
            facts += [(person, "email", f"p{n}@example.org"), (person, "salary", str(chance.randrange(900, 1500)))]
        if n % 4 == 1:
            facts += [(person, "is married to", f"Person {n + 1}"), (f"Person {n + 1}", "is married to", person)]
    return World(facts, missing)


IOS = "Cisco IOS"


def inventory(devices=128):
    """Routers and switches run one platform, servers another, and power strips none. The first eight lack theirs."""
    chance, facts = random.Random(0), []
    for n in range(devices):
        device, role = f"dev-{n}", ["Router", "Switch", "Power strip", "Server"][n % 4]
        facts += [(device, "role", role), (device, "site", chance.choice(["Cork", "Oslo", "Lisbon", "Dublin"]))]
        facts += [(device, "height", str(chance.randrange(10, 50))), (device, "serial", f"SN{7919 * n:07}")]
        if role != "Power strip" and n >= 8:
            facts.append((device, "platform", "Linux" if role == "Server" else IOS))
    return facts
