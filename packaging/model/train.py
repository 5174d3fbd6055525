"""Fine-tune the tagger on the corpus, resuming from the last checkpoint."""

import random
import time
from dataclasses import dataclass
from pathlib import Path

import corpus
import torch
from augment import Augmenter
from network import BEGIN, END, LABELS, PAD, Network
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

IGNORED = -100
LONGEST = 320
BATCH_TOKENS = 1400
CHECKPOINT_STEPS = 150

Example = tuple[list[int], list[int]]


@dataclass(frozen=True)
class Recipe:
    depth: int = 10
    frozen: int = 2  # lowest layers that keep their pretrained weights
    epochs: int = 5
    rate: float = 1e-4
    layer_decay: float = 0.93
    head_rate: float = 2e-3
    warm_up: float = 0.05


def encode(tokenizer: Tokenizer, message: corpus.Message) -> Example:
    """Token ids and their BIO labels."""
    encoding = tokenizer.encode(message.text)
    labels = [0] * len(encoding.ids)
    for start, end, tag in message.spans:
        inside = [i for i, (a, b) in enumerate(encoding.offsets) if a < end and b > start]
        for i in inside:
            labels[i] = LABELS.index(f"{'B' if i == inside[0] else 'I'}-{corpus.TYPES[tag]}")
    return [BEGIN, *encoding.ids[:LONGEST], END], [IGNORED, *labels[:LONGEST], IGNORED]


def batches(examples: list[Example], rng: random.Random) -> list[tuple[Tensor, Tensor]]:
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example[0]) * rng.uniform(0.96, 1.04)):
        if (len(groups[-1]) + 1) * len(example[0]) > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(example)
    rng.shuffle(groups)
    return [
        (
            pad_sequence([torch.tensor(ids) for ids, _ in group], True, PAD),
            pad_sequence([torch.tensor(labels) for _, labels in group], True, IGNORED),
        )
        for group in groups
    ]


def _optimizer(model: Network, recipe: Recipe) -> torch.optim.AdamW:
    model.norm.requires_grad_(False)
    model.layers[: recipe.frozen].requires_grad_(False)
    groups = [{"params": model.head.parameters(), "peak": recipe.head_rate}]
    for below_top, layer in enumerate(reversed(model.layers[recipe.frozen :])):
        groups.append({"params": layer.parameters(), "peak": recipe.rate * recipe.layer_decay**below_top})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def _logits(model: Network, ids: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        logits: Tensor = model(ids)
    return logits.float()


@torch.no_grad()
def _token_f1(model: Network, held_out: list[tuple[Tensor, Tensor]]) -> float:
    model.eval()
    right = total = 0
    for ids, labels in held_out:
        found, wanted = _logits(model, ids).argmax(-1)[labels != IGNORED], labels[labels != IGNORED]
        right += 2 * int(((found == wanted) & (wanted > 0)).sum())
        total += int((found > 0).sum() + (wanted > 0).sum())
    model.train()
    return right / total


def train(folder: Path, recipe: Recipe, messages: list[corpus.Message]) -> Path:
    """Return the weights of the epoch that did best on the held-out messages."""
    torch.manual_seed(0)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    held_out = batches([encode(tokenizer, m) for m in messages if m.held_out], random.Random(0))
    messages = [message for message in messages if not message.held_out]
    model = Network(folder, recipe.depth)
    model.load_base()
    optimizer = _optimizer(model, recipe)
    checkpoint, best = folder / "checkpoint.pt", folder / "best.pt"
    done, best_f1 = (0, 0), 0.0
    if checkpoint.exists():
        weights, moments, done, best_f1 = torch.load(checkpoint)
        model.load_state_dict(weights)
        optimizer.load_state_dict(moments)

    def save(position: tuple[int, int]) -> None:
        torch.save((model.state_dict(), optimizer.state_dict(), position, best_f1), folder / "partial.pt")
        (folder / "partial.pt").replace(checkpoint)

    began = time.monotonic()
    for epoch in range(done[0], recipe.epochs):
        varied = Augmenter(messages, seed=epoch).epoch(messages)
        steps = batches([encode(tokenizer, message) for message in varied], random.Random(epoch))
        for step, (ids, labels) in enumerate(steps):
            if (epoch, step) < done:
                continue
            progress = (epoch + (step + 1) / len(steps)) / recipe.epochs
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(progress / recipe.warm_up, (1 - progress) / (1 - recipe.warm_up))
            loss = functional.cross_entropy(_logits(model, ids).flatten(0, 1), labels.flatten())
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            if step % 25 == 0:
                seconds = time.monotonic() - began
                print(f"epoch {epoch} step {step}/{len(steps)} loss {loss.item():.3f} {seconds:.0f} s", flush=True)
            if (step + 1) % CHECKPOINT_STEPS == 0:
                save((epoch, step + 1))
        f1 = _token_f1(model, held_out)
        print(f"epoch {epoch}: held-out token F1 {f1:.4f}", flush=True)
        if f1 > best_f1:
            best_f1 = f1
            torch.save(model.state_dict(), best)
        save((epoch + 1, 0))
    return best
