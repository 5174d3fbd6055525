import pytest

from memveil.engine.masking.restoring import StreamRestorer
from memveil.engine.masking.review import Review
from memveil.engine.text.spans import Span
from memveil.engine.text.taxonomy import Level

EMAIL = "bo@example.org"


@pytest.fixture
def engine(engine):
    engine.commit(Review.of(EMAIL, [Span(0, len(EMAIL), "Email", Level.PL2)]))
    return engine


def mask_literals(engine, text):
    return engine.commit(Review.of(text, [])).text


def test_rewritten_placeholders_restore(engine):
    forms = ["<Email_1>", "&lt;Email_1&gt;", "<Email\\_1>", "＜Email_1＞", "<email_1>", "Email_1", "\\<Email\\_1\\>"]
    assert [engine.restore(f"发到{form}吧").text for form in forms] == [f"发到{EMAIL}吧"] * len(forms)


@pytest.mark.parametrize(
    ("written", "restored"),
    [
        *((form, "{}") for form in ["<Real Name 1>", "<real-name-1>", "<RealName1>", "<RealName_1>", "<Real_Name_1/>"]),
        *((form, "{}") for form in ["[Real_Name_1]", "%3cReal%20Name%201%3e", "\\u003cReal_Name_1\\u003e"]),
        *((form, "{}") for form in ["<Real_Name_1: a friend>", "<Real_Name_1：朋友>", "&lt;Real_Name_1: x&gt;"]),
        ("_Real_Name_1_ and __Real_Name_1__", "_{0}_ and __{0}__"),
        ("Real_Name_1_CV.pdf, CV_Real_Name_1.docx", "{0}_CV.pdf, CV_{0}.docx"),
        ("Hi,\\nReal_Name_1 and the Real_Name_1s", "Hi,\\n{0} and the {0}s"),
        ("[Real_Name_1](x) rows[Real_Name_1] [<Real_Name_1>]", "[{0}](x) rows[{0}] [{0}]"),
        ("<RealName1>Bo</RealName1>", "<RealName1>Bo</RealName1>"),
    ],
)
def test_a_name_of_two_words_restores_however_it_is_rewritten(engine, written, restored):
    engine.commit(Review.of("Ines", [Span(0, 4, "Real_Name", Level.PL2)]))
    assert engine.restore(written).text == restored.format("Ines")
    assert engine.restore(mask_literals(engine, written)).text == written.replace("<Real_Name_1>", "Ines")


def test_a_letter_makes_another_placeholder_and_a_fact_does_not(engine):
    text = f"<Real_Name_4821b> <REAL_NAME_7C> <Age_1: 50s> <Age_1：五十多岁> <Age_1: {'x' * 41}> <Age_1: a, b>"
    assert [(found.placeholder, found.fact) for found in engine.grammar().find(text)] == [
        ("<Real_Name_4821b>", ""),
        ("<Real_Name_7c>", ""),
        ("<Age_1>", "50s"),
        ("<Age_1>", "五十多岁"),
    ]
    assert engine.restore("<Email_1b>").unknown == ["<Email_1b>"]


def test_identifiers_do_not_restore(engine):
    text = "email_1 my_Email_1 Email_1x Email_1_b EMAIL_2 xEmail_1 éEmail_1 Email_01"
    restored = engine.restore(text)
    assert (restored.text, restored.unknown) == (text, [])


def test_unknown_placeholders_stay_and_are_reported(engine):
    restored = engine.restore("<Email_1> <email_12> <Medication_3>")
    assert restored.text == f"{EMAIL} <email_12> <Medication_3>"
    assert restored.unknown == ["<Email_12>", "<Medication_3>"]


def test_what_only_resembles_a_placeholder_stays_and_is_reported(engine):
    text = "<邮箱_1> EMAIL_1 <Mail_1> <Email_1a> <Correo electrónico_1> MAX_KEY_1 <Email_1>"
    restored = engine.restore(text)
    assert restored.text == text.replace("<Email_1>", EMAIL)
    assert restored.unknown == ["<邮箱_1>", "EMAIL_1", "<Mail_1>", "<Email_1a>", "<Correo electrónico_1>"]


@pytest.mark.parametrize("cut", ["<Email_1", "<Email_1\n", "&lt;Email_1", "＜Email_1\r\n", '{"to": "<Email_1'])
def test_a_reply_that_is_cut_off_in_a_number_gets_no_other_value(engine, cut):
    """It may have been <Email_12>."""
    text = f"<Email_1>, or\n{cut}"
    restored, stream = engine.restore(text), StreamRestorer(engine.grammar(), engine.resolver())
    streamed = "".join(stream.feed(character).text for character in text) + stream.finish().text
    assert restored.text == streamed == f"{EMAIL}, or\n{cut}" and restored.unknown == ["Email_1"]
    assert engine.restore(mask_literals(engine, cut)).text == cut


def test_text_that_looks_like_a_placeholder_becomes_a_literal(engine):
    text = "Email_1,<Email_2>,<Email_1>,email_1"
    masked = mask_literals(engine, text)
    assert masked == "<Literal_1>,<Literal_2>,<Email_1>,email_1"
    assert engine.restore(masked).text == f"Email_1,<Email_2>,{EMAIL},email_1", "values are not scanned again"


def test_a_backslash_before_a_placeholder_is_kept(engine):
    assert engine.restore("C:\\<Email_1>\\docs").text == f"C:\\{EMAIL}\\docs"
