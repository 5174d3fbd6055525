"""XLM-R's encoder with a tagging head, written out so that training and export share its names."""

from pathlib import Path

import torch
import vocabulary
from corpus import TYPES
from torch import Tensor, nn
from torch.nn import functional

WIDTH, HEADS, POSITIONS = 768, 12, 512
BEGIN, PAD, END = 0, 1, 2
LABELS = ["O", *(f"{edge}-{name}" for name in TYPES.values() for edge in "BI")]

_DROPOUT = 0.1
_KEEP = (torch.rand(1 << 23, generator=torch.Generator().manual_seed(0)) >= _DROPOUT) / (1 - _DROPOUT)


def _dropout(x: Tensor, training: bool) -> Tensor:
    """Dropout from a slice of one stored mask: drawing masks costs a CPU a fifth of each step."""
    if not training:
        return x
    start = int(torch.randint(len(_KEEP) - x.numel(), ()))
    return x * _KEEP[start : start + x.numel()].view(x.shape)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH)
        self.up = nn.Linear(WIDTH, 4 * WIDTH)
        self.down = nn.Linear(4 * WIDTH, WIDTH)
        self.down_norm = nn.LayerNorm(WIDTH)

    def forward(self, x: Tensor, visible: Tensor) -> Tensor:
        query, key, value = self.qkv(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # Spelled out: on a CPU, the fused attention's backward pass is several times slower.
        scores = (query @ key.mT * (WIDTH // HEADS) ** -0.5).masked_fill(~visible, -1e4)
        seen = scores.softmax(-1) @ value
        x = self.mix_norm(x + _dropout(self.mix(seen.transpose(1, 2).flatten(2)), self.training))
        out: Tensor = self.down_norm(x + _dropout(self.down(functional.gelu(self.up(x))), self.training))
        return out


class Network(nn.Module):
    words: Tensor
    positions: Tensor

    def __init__(self, folder: Path, depth: int) -> None:
        super().__init__()
        self.register_buffer("words", torch.from_numpy(vocabulary.embeddings(folder)), persistent=False)
        self.register_buffer("positions", torch.zeros(POSITIONS, WIDTH))
        self.norm = nn.LayerNorm(WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(depth))
        self.head = nn.Linear(WIDTH, len(LABELS))

    def forward(self, ids: Tensor) -> Tensor:
        x = _dropout(self.norm(self.words[ids] + self.positions[: ids.shape[1]]), self.training)
        visible = (ids != PAD)[:, None, None, :]
        for layer in self.layers:
            x = layer(x, visible)
        logits: Tensor = self.head(_dropout(x, self.training))
        return logits

    def load_base(self) -> None:
        """Start from the pretrained encoder's lowest layers."""
        base = {name.removeprefix("roberta."): torch.from_numpy(w) for name, w in vocabulary.base_weights().items()}
        state = self.state_dict()
        # RoBERTa counts positions from 2.
        state["positions"] = (
            base["embeddings.position_embeddings.weight"][2:] + base["embeddings.token_type_embeddings.weight"]
        )
        sources = {
            "qkv": [f"attention.self.{part}" for part in ("query", "key", "value")],
            "mix": ["attention.output.dense"],
            "mix_norm": ["attention.output.LayerNorm"],
            "up": ["intermediate.dense"],
            "down": ["output.dense"],
            "down_norm": ["output.LayerNorm"],
        }
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = base[f"embeddings.LayerNorm.{kind}"]
            for index in range(len(self.layers)):
                for ours, theirs in sources.items():
                    parts = [base[f"encoder.layer.{index}.{name}.{kind}"] for name in theirs]
                    state[f"layers.{index}.{ours}.{kind}"] = torch.cat(parts)
        self.load_state_dict(state)


def load(folder: Path, weights: Path) -> Network:
    state = torch.load(weights)
    network = Network(folder, sum(name.endswith("qkv.bias") for name in state))
    network.load_state_dict(state)
    return network.eval()
