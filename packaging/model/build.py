# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "faker>=40.83", "huggingface-hub>=2.8", "onnx>=1.24", "opencc-python-reimplemented>=0.1.7",
#     "safetensors>=0.8", "tokenizers>=0.23.3,<1", "torch>=2.13", "wordfreq==3.1.1",
# ]
# ///
"""Validate the corpus, train the tagger and export it: `uv run packaging/model/build.py`.

Run it again after an interruption, and it resumes. Delete the work folder to start afresh.
"""

import argparse
from pathlib import Path

import corpus
import export
import train
import vocabulary

ROOT = Path(__file__).parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "model", help="where checkpoints go")
    parser.add_argument("--target", type=Path, default=ROOT / "resources" / "tagger")
    parser.add_argument("--depth", type=int, default=train.Recipe.depth, help="how many of the 12 layers to keep")
    parser.add_argument("--epochs", type=int, default=train.Recipe.epochs)
    parser.add_argument("--float", action="store_true", help="do not quantise, to measure what that costs")
    options = parser.parse_args()

    messages = corpus.load()
    options.work.mkdir(parents=True, exist_ok=True)
    if not (options.work / "embeddings.npz").exists():
        vocabulary.build(options.work)
    weights = train.train(options.work, train.Recipe(depth=options.depth, epochs=options.epochs), messages)
    export.export(options.work, weights, options.target, quantise=not options.float)


if __name__ == "__main__":
    main()
