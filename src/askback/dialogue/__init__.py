"""Conversations: a state and a reply go in, a state and an utterance come out. Fronts only drive this."""

from askback.dialogue.conversation import Conversation
from askback.dialogue.parts import Parts
from askback.dialogue.state import State

__all__ = ["Conversation", "Parts", "State"]
