"""The shipped model, alone. These pin its spans, so a bad export or a processor that computes it wrongly shows."""

import pytest

from memveil.engine.detect.tagging import token_model
from memveil.engine.detect.tagging.tagger import Tagger
from memveil.engine.detect.tagging.token_model import Network
from memveil.engine.errors import CancelledError, DetectorError
from memveil.engine.masking.policy import Sensitivity
from memveil.engine.text.spans import merge

FILLER = "The committee reviewed the draft and moved on to the next point of the agenda. "


@pytest.fixture(scope="module")
def network():
    return Network()


def found(network, text, sensitivity=Sensitivity.NORMAL):
    return [(span.of(text), span.type) for span in merge(Tagger(network, sensitivity).find(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "I'm Ines Vogt and I was diagnosed with asthma. My password is Tulip#2024.",
            [("Ines Vogt", "Real_Name"), ("asthma", "Health_Info"), ("Tulip#2024", "Password")],
        ),
        (
            "我叫陈思远，月薪两万，验证码是402918。",
            [("陈思远", "Real_Name"), ("月薪两万", "Assets_Income"), ("402918", "Verification_Code")],
        ),
        ("我最近总感觉心悸", [("心悸", "Health_Info")]),
        ("我心情像北京的天气一样好", []),
        ("What did Marie Curie discover, and how is asthma treated?", []),
        ("I love science fiction. What should I read next?", [("love science fiction", "Preference")]),
        ("", []),
        (" \r\n", []),
    ],
)
def test_pinned_spans(network, text, expected):
    assert found(network, text) == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Sarah Whitfield is the landlord. Who is the landlord?", ["Sarah Whitfield"]),
        ("Tom Reilly is the agent.", ["Tom Reilly"]),
        ("给这些候选人排序：马俊、欧阳娜、高翔。", ["马俊", "欧阳娜", "高翔"]),
        ("按拼音排序：张小凡，李文博，陈可", ["张小凡", "李文博", "陈可"]),
        ("Jane Austen is the author.", []),
        ("比较一下：李白、杜甫、王维", []),
        ("按字母排序：苹果、黄瓜、白菜、高粱", []),
    ],
)
def test_a_stranger_is_no_public_figure(network, text, names):
    assert found(network, text) == [(name, "Real_Name") for name in names]


@pytest.mark.parametrize("before", [9, 120, 640])
def test_a_name_is_found_however_deep_in_the_text(network, before):
    text = f"{FILLER * before}My name is Ines Vogt. {FILLER * 3}"
    assert found(network, text) == [("Ines Vogt", "Real_Name")]


def test_windows_that_are_read_at_once_give_the_same_spans(network, monkeypatch):
    names = ["Ines Vogt", "Omar Haddad", "Lucy Chen", "Pavel Novak", "Ada Obi"]
    text = "".join(f"{FILLER * 9}My name is {name}. " for name in names)
    results = []
    for at_once in 1, 3:
        monkeypatch.setattr(token_model, "_AT_ONCE", at_once)
        network.forget()
        results.append(Tagger(network).find(text))
    assert results[0] == results[1] and [span.of(text) for span in results[0]] == names


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("Меня зовут Иван Петров, у меня диабет. Что мне можно есть?", ["Иван", "Петров", "диабет"]),
        ("私は田中太郎です。糖尿病ですが、何を食べればいいですか？", ["田中太郎", "糖尿病"]),
        ("제 이름은 김민수이고 당뇨병이 있습니다. 무엇을 먹어야 하나요?", ["김민수", "당뇨병"]),
        ("Ich heiße Jonas Albrecht und habe Diabetes. Was darf ich essen?", ["Jonas", "Albrecht", "Diabetes"]),
    ],
)
def test_in_further_languages_the_details_are_hidden_and_the_question_is_not(engine, text, hidden):
    masked = engine.mask(text).text
    assert not any(value in masked for value in hidden) and masked.endswith(text[-10:])


def test_a_sentence_in_capitals_is_read_like_any_other(network):
    text = "my neighbour ilse has had sciatica since she left brightwell logistics, what can i bring her?"
    expected = [(value.upper(), kind) for value, kind in found(network, text)]
    assert found(network, text.upper()) == expected and ("SCIATICA", "Health_Info") in expected


@pytest.mark.parametrize("text", ["rainy", "pending", "Anna", "Rodgers"])
def test_a_word_alone_is_masked_only_if_it_may_be_a_name(engine, text):
    assert engine.mask(text).text == (text if text.islower() else "<Real_Name_1>")


def test_higher_sensitivity_masks_more(network):
    text = (
        "Sore knees after the hike, and the usual afternoon slump. Saw the physio at Northside about ticket 4471, "
        "then paid for the course. 最近有点累，腰也不太好，周五去杭州见老同学，顺便把那笔钱还了。"
    )
    low, normal, high = (sum(len(value) for value, _ in found(network, text, step)) for step in Sensitivity)
    assert low <= normal <= high
    assert low < high


def test_progress_can_cancel(network):
    def cancel_late(done):
        if done > 0.3:
            raise CancelledError

    with pytest.raises(CancelledError):
        Tagger(network).find(FILLER * 60, cancel_late)


def test_a_missing_model_is_a_clear_error(tmp_path):
    with pytest.raises(DetectorError, match="missing or damaged"):
        Network(tmp_path)
