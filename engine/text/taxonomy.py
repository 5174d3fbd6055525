"""Levels and types. The cloud keeps placeholders for good, so these names never change."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache

from memveil.engine.errors import InputError


class Level(StrEnum):
    PL1 = "PL1"
    PL2 = "PL2"
    PL3 = "PL3"
    PL4 = "PL4"

    @classmethod
    def parse(cls, name: object) -> "Level":
        try:
            return cls(str(name).strip().upper())
        except ValueError:
            raise InputError(f"Unknown level {str(name)[:12]!r}: use PL1, PL2, PL3 or PL4.") from None


_NAMES = {
    Level.PL1: "Preference",
    Level.PL2: "Real_Name Relationship Phone Email Address Account_ID Network_ID Background Demographic",
    Level.PL3: "ID_Number Financial_Account Transaction Assets_Income Health_Info Location Itinerary Biometric"
    " Communication Sensitive_Identity Judicial_Record Unread_Text",
    Level.PL4: "Password Verification_Code Recovery_Code Token Key Internal_System Business_Secret",
}
TYPES: dict[str, Level] = {name: level for level, names in _NAMES.items() for name in names.split()}
CREDENTIALS = frozenset({"Password", "Verification_Code", "Recovery_Code", "Token", "Key"})
IDENTIFIERS = CREDENTIALS | {
    *("Real_Name", "Relationship", "Phone", "Email", "Address", "Account_ID", "Network_ID"),
    *("ID_Number", "Financial_Account", "Internal_System"),
}
FORMATTED = IDENTIFIERS - {"Real_Name", "Relationship", "Address"}  # codes rather than words
FORMULA_RESULT = "Formula_Result"
GENERIC, LITERAL = "Privacy", "Literal"
UNREAD = "Unread_Text"  # a passage in a script that no detector reads
LONGEST_NAME = 48

_SPELLING = {name.lower(): name for name in (*TYPES, GENERIC, LITERAL)}
# What other tools and models call our types. The first match wins.
_ALIASES = {
    "Recovery_Code": r"(recovery|backup) (code|key|phrase)|seed phrase|mnemonic|恢复码|助记词",
    "Verification_Code": r"verification|one time|\b(otp|2fa|mfa)\b|验证码",
    "Password": r"pass(word|phrase|code)|\b(pin|cvv|cvc)\b|security (question|answer|code)"
    r"|^(login |account )?credentials?$|密码",
    "Token": r"token|cookie|session id|令牌",
    "Key": r"\b(api)?keys?$|connection string|(api|client) secret|^secret$|密钥",
    "Internal_System": r"internal|intranet|vulnerab|attack|admin",
    "Business_Secret": r"business|project|trade secret|task id|confidential",
    "Email": r"e ?mail|邮箱",
    "Phone": r"phone|mobile|\bfax\b|电话|手机",
    "Network_ID": r"network|\b(ip|mac|imei)\b|device",
    "Address": r"address|\bzip\b|post(al )?code|地址",
    "Financial_Account": r"financial|bank|(credit|debit|payment) card|card number|\biban\b|银行",
    "ID_Number": r"\bid (number|card)|national id|passport|licen[cs]e|\bssn\b|social security|document|tax|身份证",
    "Account_ID": r"account|user ?name|user id|handle|账号",
    "Transaction": r"transaction|payment|purchase|order|invoice|\bbill",
    "Assets_Income": r"asset|income|salary|debt|loan|credit|saving|net worth|mortgage|收入",
    "Health_Info": r"health|medic|diagnos|symptom|disease|blood|drug|健康|疾病",
    "Itinerary": r"itinerary|trajectory|accommodation|travel|flight|hotel|行程",
    "Location": r"location|\bgps\b|coordinate|位置",
    "Biometric": r"biometric|fingerprint|genetic|\bdna\b",
    "Communication": r"communication|message|\bchat",
    "Sensitive_Identity": r"sensitive identity|religio|politic|ethnic|orientation|immigration|belief",
    "Judicial_Record": r"judicial|criminal|legal|court|lawsuit",
    "Background": r"background|\bjob\b|employer|company|organi[sz]ation|school|education|occupation",
    "Demographic": r"demographic|\bage\b|birth|gender|年龄",
    "Relationship": r"relation|family|minor",
    "Real_Name": r"\bname\b|\bperson\b|third party|姓名",
    "Preference": r"preference|habit|hobby|interest",
}


@lru_cache(maxsize=256)
def classify(name: str) -> str | None:
    """The table's type that a free type name means, if any."""
    words = re.sub(r"[\W_]+", " ", name).strip().lower()
    if (exact := _SPELLING.get(words.replace(" ", "_"))) in TYPES:
        return exact
    return next((kind for kind, pattern in _ALIASES.items() if re.search(pattern, words)), None)


def placeholder_name(name: str) -> str:
    """Any type name as the ASCII name of a placeholder: "blood pressure" gives "Blood_pressure"."""
    if not name.isascii() and (kind := classify(name)):
        return kind
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    joined = "_".join(re.findall("[A-Za-z0-9]+", plain))
    if joined[:1].isdigit():
        joined = f"Type_{joined}"
    joined = joined[:LONGEST_NAME].rstrip("_") or GENERIC
    return _SPELLING.get(joined.lower(), joined[0].upper() + joined[1:])


def is_credential(type_name: str, level: str) -> bool:
    """A PL4 type that we cannot place counts as one."""
    kind = type_name if type_name in TYPES else classify(type_name)
    return kind in CREDENTIALS if kind else level == Level.PL4


def is_identifier(type_name: str, level: str) -> bool:
    return classify(type_name) in IDENTIFIERS or is_credential(type_name, level)
