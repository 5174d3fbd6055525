"""One model inside llama.cpp. It belongs to the thread that made it."""

import os
from collections.abc import Iterator
from itertools import islice

import llama_cpp
from llama_cpp import Llama, LlamaGrammar

from memveil.engine.detect.llm.errors import cut_off
from memveil.engine.detect.llm.jobs import Check
from memveil.engine.detect.llm.prompt import FOLDER
from memveil.engine.detect.llm.template import frame

_STEP = 64  # prompt tokens that are read between two checks for a cancel


class Runner:
    def __init__(self, path: str, context_tokens: int, threads: int, gpu_layers: int) -> None:
        threads = threads or max((os.cpu_count() or 1) // 2, 1)
        self._llama = llama = Llama(
            path,
            n_ctx=context_tokens,
            n_threads=threads,
            n_threads_batch=threads,
            n_gpu_layers=gpu_layers,
            use_mmap=False,  # a mapped file that shrinks, or whose drive is pulled, kills the process
            verbose=False,
        )
        self._vocabulary = llama_cpp.llama_model_get_vocab(llama.model)
        self._context = min(context_tokens, llama_cpp.llama_model_n_ctx_train(llama.model))
        # Our own grammar, since a JSON schema that fails to compile silently allows any JSON.
        self._grammar = LlamaGrammar.from_string((FOLDER / "grammar.txt").read_text("utf-8"))
        bos, eos = (self._spelling(token) for token in (llama.token_bos(), llama.token_eos()))
        before, between, after = frame(llama.metadata.get("tokenizer.chat_template", ""), bos, eos)
        self._frame = [
            llama.tokenize(part.encode(), add_bos=wants_bos, special=True)
            for part, wants_bos in [(before, not before.startswith(bos)), (between, False), (after, False)]
        ]

    def _spelling(self, token: int) -> str:
        return self._llama.detokenize([token], special=True).decode() if token >= 0 else ""

    def tokens(self, text: str) -> list[int]:
        """Of plain text: a control token that is spelled out in it stays text."""
        return self._llama.tokenize(text.encode(), add_bos=False, special=False)

    def prompt(self, instructions: str, text: str) -> list[int]:
        before, between, after = self._frame
        return [*before, *self.tokens(instructions), *between, *self.tokens(text), *after]

    def room(self, instructions: str) -> int:
        """The tokens that are left for a text and its answer."""
        return self._context - len(self.prompt(instructions, ""))

    def cached(self, prompt: list[int]) -> int:
        """How many of the prompt's first tokens the model has read already."""
        return Llama.longest_token_prefix(list(self._llama.eval_tokens), prompt)

    def generate(self, prompt: list[int], check: Check) -> Iterator[int]:
        """The likeliest tokens that the grammar allows. Each call goes on from the prefix that is cached."""
        for end in range(self.cached(prompt) + _STEP, len(prompt), _STEP):
            check()
            next(self._llama.generate(prompt[:end], temp=0))
        for token in self._llama.generate(prompt, temp=0, grammar=self._grammar):
            check()
            yield token

    def answer(self, instructions: str, text: str, most: int, check: Check) -> str:
        prompt, written = self.prompt(instructions, text), list[int]()
        for token in islice(self.generate(prompt, check), max(min(most, self._context - len(prompt)), 0)):
            if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                return self._llama.detokenize(written).decode("utf-8", "replace")
            written.append(token)
        raise cut_off()

    def forget(self) -> None:
        """Overwrite what the model holds of the last text."""
        llama_cpp.llama_memory_clear(llama_cpp.llama_get_memory(self._llama.ctx), True)
        self._llama.input_ids.fill(0)
        self._llama.reset()

    def close(self) -> None:
        self.forget()
        self._llama.close()
