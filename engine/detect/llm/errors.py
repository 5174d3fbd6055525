"""How a language model fails. Each of these stops the text: none counts as finding nothing."""

from memveil.engine.errors import DetectorError


class ModelError(DetectorError):
    """The model's file, prompt or server cannot be used."""


class KeyNeededError(ModelError):
    """The server wants a key, and none was at hand."""


class AnswerError(DetectorError):
    """The model gave no whole list in time."""


def cut_off() -> AnswerError:
    return AnswerError(
        "The model's answer was cut off, so the text was not checked."
        " Raise llm.answer_tokens and the context size, or use a stronger model."
    )
