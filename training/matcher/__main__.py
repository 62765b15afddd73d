"""Trains the question matcher's adapter, and then calibrates it."""

import random
import time
from functools import cache
from pathlib import Path

import torch

from askback import qa
from askback.english.cross_encoder import CrossEncoder
from askback.english.models import CROSS_ENCODER
from askback.qa.decision import CALIBRATION
from askback.qa.matcher import ADAPTER, WORD_TOKENS, Matcher
from benchmarks.common import parser
from training.matcher import calibration, domains, films, fitting, freebase, spider
from training.matcher.examples import Examples
from training.matcher.network import Network

SOURCES = {
    "Spider": spider.add,
    "Freebase": freebase.add,
    "plain": freebase.add_plain,
    "MetaQA": films.add,
    "domains": domains.add,
}


def examples_of(source: str, data: Path, seed: int) -> Examples:
    model, start = CROSS_ENCODER.load(CrossEncoder), time.time()
    examples = Examples(cache(lambda word: model.tokens(word, WORD_TOKENS)), random.Random(seed))
    SOURCES[source](examples, data)
    print(f"{source}: {len(examples.parses):,} parses, {len(examples.checks):,} readings, {time.time() - start:.0f} s")
    return examples


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--out", type=Path, default=Path(qa.__file__).parent / ADAPTER)
    arguments.add_argument("--resume", type=Path, help="an adapter to go on from, in place of a new one")
    options = arguments.parse_args()
    whole = examples_of("Spider", options.data, options.seed)
    for some in (examples_of(source, options.data, options.seed) for source in list(SOURCES)[1:]):
        whole.parses += some.parses
        whole.checks += some.checks
    torch.manual_seed(options.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = CROSS_ENCODER.load(lambda folder: Network(folder, device))
    if options.resume:
        network.resume(options.resume)
    fitting.fit(network, whole, options.out, device)
    matcher = CROSS_ENCODER.load(lambda folder: Matcher(folder, options.out))
    calibration.calibrate(matcher, options.data, options.out.with_name(CALIBRATION), options.seed)


if __name__ == "__main__":
    main()
