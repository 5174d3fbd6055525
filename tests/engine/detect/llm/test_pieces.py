from hypothesis import given
from hypothesis import strategies as st

from memveil.engine.detect.llm.pieces import piece_at


def count(text):
    return (len(text.encode()) + 2) // 3


@given(st.text("ab 名。\n😀", min_size=1, max_size=60), st.integers(1, 40), st.integers(32, 80))
def test_pieces_fit_overlap_and_cover_the_text(unit, repeats, size):
    text, start = unit * repeats, 0
    while True:
        end, following = piece_at(text, start, size, count)
        assert count(text[start:end]) <= size
        if end == len(text):
            assert following == end
            break
        assert start < following < end
        start = following
