"""Fits the shortlist's projection, trains the question matcher's adapter, and then calibrates it."""

import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import torch
from joblib import Parallel, cpu_count, delayed

from askback import qa
from askback.english.models import CROSS_ENCODER
from askback.qa.decision import CALIBRATION
from askback.qa.matcher import ADAPTER, Matcher
from askback.qa.schema_linking import PROJECTION
from benchmarks.common import parser
from training.matcher import calibration, fitting, projection, sources, turns
from training.matcher.batches import Batches
from training.matcher.network import Network

BATCH = {"cpu": 12, "cuda": 96}
KEPT = 0.4  # of the adapter that a run resumes from


def drawn(data: Path, seed: int, draws: int, size: int) -> Iterator[Batches]:
    """Each draw asks the same questions of other entities and worlds, and beside other wrong readings."""
    jobs = (
        delayed(sources.batches)(data, *shard, seed + draw, size) for draw in range(draws) for shard in sources.SHARDS
    )
    return Parallel(max(2, cpu_count() - 2), return_as="generator_unordered")(jobs)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--out", type=Path, default=Path(qa.__file__).parent / ADAPTER)
    arguments.add_argument("--minutes", type=float, default=30, help="of fitting, once the first draw is made")
    arguments.add_argument("--draws", type=int, default=1, help="of the examples; the others are made while it fits")
    arguments.add_argument("--resume", action="store_true", help="go on from the adapter that is there")
    options = arguments.parse_args()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    projection.fit(options.data, options.out.with_name(PROJECTION))
    batches, coming = Batches(), drawn(options.data, options.seed, options.draws, BATCH[device])
    batches.extend(islice(coming, len(sources.SHARDS)))
    torch.manual_seed(options.seed)
    torch.set_float32_matmul_precision("high" if device == "cuda" else "highest")
    network = CROSS_ENCODER.load(lambda folder: Network(folder, device))
    if options.resume:
        network.resume(options.out)
    with ThreadPoolExecutor(1) as meanwhile:
        drawing = meanwhile.submit(batches.extend, coming)
        fitting.fit(network, batches, 60 * options.minutes, random.Random(options.seed))
        if options.resume:
            network.average_with(options.out, KEPT)
        network.save(options.out)
    drawing.result()
    calibration.calibrate(options.out, options.data, options.out.with_name(CALIBRATION), options.seed)
    print("Held-out turns:", turns.score(CROSS_ENCODER.load(lambda folder: Matcher(folder, options.out))))


if __name__ == "__main__":
    main()
