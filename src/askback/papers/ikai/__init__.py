"""IKAI, from Mazumder, Liu, Ma and Wang, *Continuous and Interactive Factual Knowledge Learning in Verification
Dialogues*, as an engine for the dialogue machine.
"""

from askback.ledger import Records
from askback.papers.ikai.settings import VARIANTS, Settings
from askback.papers.ikai.system import Ikai

__all__ = ["VARIANTS", "Ikai", "Settings", "engine"]


def engine(choice: object, records: Records) -> Ikai:
    """One of `VARIANTS` by name, or an `Ikai` with settings of its own, made ready for these records."""
    system = choice if isinstance(choice, Ikai) else Ikai(VARIANTS[str(choice)])
    system.start(records.graph)
    return system
