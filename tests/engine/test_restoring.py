import pytest

from memveil.engine.spans import Span
from memveil.engine.taxonomy import Level

EMAIL = "bo@example.org"


@pytest.fixture
def engine(engine):
    engine.commit(EMAIL, [Span(0, len(EMAIL), "Email", Level.PL2)])
    return engine


def mask_literals(engine, text):
    return engine.commit(text, []).text


def test_rewritten_placeholders_restore(engine):
    forms = ["<Email_1>", "&lt;Email_1&gt;", "<Email\\_1>", "＜Email_1＞", "<email_1>", "Email_1", "\\<Email\\_1\\>"]
    assert [engine.restore(f"发到{form}吧").text for form in forms] == [f"发到{EMAIL}吧"] * len(forms)


def test_identifiers_do_not_restore(engine):
    text = "email_1 my_Email_1 Email_1x Email_1_b EMAIL_1 xEmail_1 éEmail_1 Email_01"
    restored = engine.restore(text)
    assert (restored.text, restored.unknown) == (text, [])


def test_unknown_placeholders_stay_and_are_reported(engine):
    restored = engine.restore("<Email_1> <email_12> <Medication_3>")
    assert restored.text == f"{EMAIL} <email_12> <Medication_3>"
    assert restored.unknown == ["<Email_12>", "<Medication_3>"]


def test_text_that_looks_like_a_placeholder_becomes_a_literal(engine):
    text = "Email_1,<Email_2>,<Email_1>,email_1"
    masked = mask_literals(engine, text)
    assert masked == "<Literal_1>,<Literal_2>,<Email_1>,email_1"
    assert engine.restore(masked).text == f"Email_1,<Email_2>,{EMAIL},email_1", "values are not scanned again"


def test_a_backslash_before_a_placeholder_is_kept(engine):
    assert engine.restore("C:\\<Email_1>\\docs").text == f"C:\\{EMAIL}\\docs"
