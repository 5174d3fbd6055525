"""A model's own chat template, taken apart so that the person's text never passes through it."""

from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from llama_cpp.llama_types import ChatCompletionRequestMessage

_INSTRUCTIONS, _TEXT = "MEMVEIL-INSTRUCTIONS", "MEMVEIL-TEXT"
_LAYOUTS: list[list[ChatCompletionRequestMessage]] = [
    [{"role": "system", "content": _INSTRUCTIONS}, {"role": "user", "content": _TEXT}],
    [{"role": "user", "content": f"{_INSTRUCTIONS}\n\n{_TEXT}"}],  # some templates refuse or drop a system message
]


class TemplateError(ValueError):
    """The model has no chat template that holds both the instructions and a text."""


def frame(template: str, bos: str, eos: str) -> tuple[str, str, str]:
    """What the template puts before the instructions, between them and the text, and after the text."""
    formatter = Jinja2ChatFormatter(template, eos_token=eos, bos_token=bos)
    for messages in _LAYOUTS:
        try:
            # The grammar allows no thinking. With this, Qwen3's template writes the empty think block that it needs.
            rendered = formatter(messages=messages, enable_thinking=False).prompt
            before, rest = rendered.split(_INSTRUCTIONS)
            between, after = rest.split(_TEXT)
        except ValueError:
            continue
        return before, between, after + ("\n</think>\n\n" if after.rstrip().endswith("<think>") else "")
    raise TemplateError
