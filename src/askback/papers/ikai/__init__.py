"""IKAI, from Mazumder, Liu, Ma and Wang, *Continuous and Interactive Factual Knowledge Learning in Verification
Dialogues*, as an engine for the dialogue machine.
"""

from askback.errors import InputError
from askback.papers.ikai.settings import VARIANTS, Settings
from askback.papers.ikai.system import Ikai
from askback.records import Records

__all__ = ["VARIANTS", "Ikai", "Settings", "engine"]


def engine(choice: object, records: Records) -> Ikai:
    """A variant by name, or an `Ikai` with settings of its own, made ready for these records."""
    if isinstance(choice, str) and choice in VARIANTS:
        choice = Ikai(VARIANTS[choice])
    if not isinstance(choice, Ikai):
        raise InputError(f"There is no engine {choice!r}. Choose one of {', '.join(VARIANTS)}, or leave it out.")
    choice.start(records.graph)
    return choice
