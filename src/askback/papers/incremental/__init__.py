"""The system of Osama and Abu-Elkheir, *Can Incremental Learning help with KG Completion?*

Only the settings can be imported without PyTorch.
"""

from askback.papers.incremental.settings import MODELS, ComplEx, Settings, TransE

__all__ = ["MODELS", "ComplEx", "Settings", "TransE"]
