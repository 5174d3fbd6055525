"""What the proxy adds to a request and to a chunk, and how it bears long histories, many streams and a huge request.

The caller, the endpoint and the upstream share this process, so the figures include their contention.
"""

import json
import os
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

from memveil.engine.engine import Engine
from tests.app.server.recording import WAIT, Raw
from tests.app.server.replies import chunk, sse
from tests.app.server.rig import CHAT, Rig, user

_numbers = count()


def message():
    """Text that no cache has seen, with a new value to store."""
    number = next(_numbers)
    return (
        f"Ticket {number}: please draft a short reply to person{number}@example.org about the delayed parcel. "
        "Say that we are sorry, that it leaves the warehouse soon, and that a tracking link will follow."
    )


def timed(call, *arguments, **options):
    time.sleep(0.02)  # a model takes longer than this, and the last request's records are written meanwhile
    start = time.perf_counter()
    result = call(*arguments, **options)
    return (time.perf_counter() - start) * 1000, result


def report(name, figure, target):
    print(f"{name:<58} {figure:>18}   target: {target}")


def request_overhead(rig):
    propose, spent = rig.engine.propose, []

    def measured(*arguments, **options):
        start = time.perf_counter()
        spans = propose(*arguments, **options)
        spent.append((time.perf_counter() - start) * 1000)
        return spans

    rig.engine.propose = measured
    added = []
    for _ in range(200):
        body = {"model": "m", "messages": [user(message())]}
        direct, _ = timed(rig.http.post, f"{rig.upstream.url}/v1/chat/completions", json=body)
        spent.clear()
        added.append(timed(rig.call, CHAT, body)[0] - direct - sum(spent))
    del rig.engine.propose
    report("Added to a request, beyond detection (median)", f"{statistics.median(added):.1f} ms", "10 ms")


def chunk_overhead(rig, chunks=300):
    def latency(url):
        """Each chunk is written only once the one before it has been read."""
        read, written, delays = threading.Semaphore(0), [], []

        def events():
            for event in sse(chunk({"content": ("word ", "<Ema", "il_1> ")[number % 3]}) for number in range(chunks)):
                written.append(time.perf_counter())
                yield event
                read.acquire(timeout=WAIT)

        rig.upstream.script.append(Raw(events()))
        body = {"messages": [user("Go on")], "stream": True}
        with rig.http.stream("POST", url, json=body, headers={"x-memveil-token": rig.token}) as response:
            for _ in filter(None, response.iter_lines()):
                delays.append((time.perf_counter() - written[-1]) * 1000)
                read.release()
        return statistics.median(delays)

    added = latency(rig.url + CHAT) - latency(f"{rig.upstream.url}/v1/chat/completions")
    report("Added to a streamed chunk (median)", f"{added:.2f} ms", "1 ms")


def long_conversation(rig):
    first, last = [], []
    for _ in range(3):
        history = []
        for turn in range(50):
            history.append(message())
            cost, reply = timed(rig.chat, *history) if turn in (0, 49) else (0, rig.chat(*history))
            history.append(reply)
            if cost:
                (last if turn else first).append(cost)
    one, fifty = statistics.median(first), statistics.median(last)
    report(f"Turn 50 ({fifty:.1f} ms) over turn 1 ({one:.1f} ms), medians", f"{fifty / one:.2f} x", "2 x")


def many_streams(rig):
    def correct(text):
        lines = rig.call(CHAT, {"messages": [user(text)], "stream": True}).text.split("\n\n")
        choices = [choice for line in lines if "{" in line for choice in json.loads(line[6:])["choices"]]
        return "".join(choice["delta"].get("content", "") for choice in choices) == text

    with ThreadPoolExecutor(50) as pool:
        cost, right = timed(lambda: sum(pool.map(correct, [message() for _ in range(50)])))
    report(f"Streams at once that finish correctly, in {cost / 1000:.1f} s", str(right), "50")


def beside_a_huge_request(rig, lines=500):
    text, costs = "\n".join(message() for _ in range(lines)), []
    with ThreadPoolExecutor(1) as pool:
        huge = pool.submit(timed, rig.chat, text)
        while not huge.done():
            costs.append(timed(rig.chat, message())[0])
    cost, reply = huge.result()
    assert reply["content"] == text
    name = f"Small requests beside one of {len(text) // 1000} KB that took {cost / 1000:.1f} s"
    report(f"{name}, median", f"{statistics.median(costs):.0f} ms", "no stall")
    report(f"The slowest of those {len(costs)}", f"{max(costs):.0f} ms", "no stall")


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["MEMVEIL_HOME"] = home
        engine = Engine()
        engine.open("benchmark")
        with closing(engine.vault), closing(Rig(engine)) as rig:
            rig.chat(message())
            for measure in (request_overhead, chunk_overhead, long_conversation, many_streams, beside_a_huge_request):
                measure(rig)


if __name__ == "__main__":
    main()
