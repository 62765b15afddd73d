"""The one dialogue machine, which does no I/O, and the default policy for what it asks."""

from askback.dialogue.inquiry.engine import Case, Engine
from askback.dialogue.inquiry.machine import Machine
from askback.dialogue.inquiry.state import Action, Bit, Frame, Inquiry

__all__ = ["Action", "Bit", "Case", "Engine", "Frame", "Inquiry", "Machine"]
