"""The systems of two papers, as published, behind the interfaces of the defaults. They need PyTorch."""

from askback.dialogue import Parts
from askback.errors import InputError, ModelError
from askback.ledger import Records
from askback.papers import ikai, incremental
from askback.papers.incremental import ComplEx, TransE

__all__ = ["ENGINES", "ComplEx", "TransE", "parts"]

ENGINES = (*ikai.VARIANTS, *incremental.MODELS)


def parts(engine: object, records: Records) -> Parts:
    """Wire an engine, given by name or as an object with settings of its own."""
    name = engine if isinstance(engine, str) else None
    if name in ikai.VARIANTS or isinstance(engine, ikai.Ikai):
        return Parts(records, ikai.engine(engine, records))
    settings = incremental.MODELS[name]() if name in incremental.MODELS else engine
    if not isinstance(settings, TransE | ComplEx):
        raise InputError(f"There is no engine {engine!r:.40}. Choose one of {', '.join(ENGINES)}, or leave it out.")
    try:
        from askback.papers.incremental.inference import EmbeddingInference
    except ModuleNotFoundError as error:
        raise ModelError(
            f"The engine {settings.name} needs PyTorch. Install askback with the `torch` extra."
        ) from error
    return Parts(records, inference=EmbeddingInference(records, settings))
