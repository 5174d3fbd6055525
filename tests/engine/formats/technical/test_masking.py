"""Code, logs, listings, links and encoded text through the real detectors. `⟦…⟧` marks all that is to be masked."""

import base64
import io
import random
from datetime import date

import pytest
from PIL import Image

from tests.engine.detect.rules.marked import HEX, expected, noise, plain


def encoded(data):
    return base64.b64encode(data if isinstance(data, bytes) else data.encode()).decode()


def picture():
    file = io.BytesIO()
    Image.new("RGB", (9, 9)).save(file, "PNG")
    return encoded(file.getvalue())


SECRET = encoded(random.Random(1).randbytes(1500))
BODY = [encoded(random.Random(line).randbytes(48)) for line in range(4)]
HEAD = "-----BEGIN RSA " + "PRIVATE KEY-----"

CODE = [
    '''import os
from acme.billing.ledger import JaneStreetFeed

class PayrollRun:
    """Written for ⟦Maria Okafor⟧. See get_nowait() and @contextmanager."""

    def pay(self, patient_name="⟦Tobias Lindgren⟧", retries=3):
        salary = ⟦84500⟧  # call ⟦415-555-0163⟧ if it fails
        self.path = os.path.join("/home/⟦mokafor⟧/data", "/var/lib/acme/ledger.db")
        return self.connect(user=user, password=value, timeout=30000)
''',
    """```js
const { createClient } = require("@supabase/supabase-js");
// TODO: ask ⟦Priya Raman⟧ about 0x7fffffff
const contact = { email: "⟦priya@postbox.example⟧", retries: 17821 };
// 客户⟦王建国⟧的订单
client.auth.signInWithPassword(contact);
```""",
    """package main

import "github.com/spf13/cobra"

func main() {
\tcfg := loadConfig("/etc/acme/config.yaml") // from ⟦Helen Marsh⟧
\tfmt.Printf("%s: %d\\n", cfg.Name, 1766833921457)
}""",
    r"""log.Printf("error sending http addresses: %+v\n", err)""",
    "    FirstTriviaToken = SingleLineCommentTrivia,\n    LastLiteralToken = NoSubstitutionTemplateLiteral,\n",
    "api_key = ⟦PurpleMonkeyDishwasher⟧,\nport = 1\n",
    f"Passphrase: ⟦{'word' * 200}⟧",
    """diff --git a/app/models.py b/app/models.py
index 3f2a9c1..b81d7e4 100644
--- a/app/models.py
+++ b/app/models.py
@@ -10,3 +10,3 @@ class Order(models.Model):
-    owner = models.ForeignKey(settings.AUTH_USER_MODEL)
+    owner = None  # was ⟦Rohan Patel⟧
""",
    "     1\timport redis\n     2\tfrom acme import Ring\n     3\tring = Ring.load()  # ⟦Ines Vogt⟧ has a copy\n",
    "import os\nimport sys\n    please tell ⟦Cornelius Abernathy⟧ that it works now\nprint(os.name)\n",
    "import os\nimport sys\n# the password is ⟦sunshine⟧\nprint(os.name)\n# born ⟦19.03.1984⟧, since v2.10.3\nprint(1)",
    "My password is ⟦/tulip/Rain.77⟧",
    "Why does import django.contrib.admin fail in /workspace/payments-backend/settings.py?",
    "How do I sort files named 0001, 0002 and 0010 in Python without losing the leading zeros?",
    f"Today's date is {date.today()}. Is commit {noise(40, HEX)} in the release?",
]
OUTPUT = [
    """total 48
drwxr-xr-x  4 root    root    4096 May  9  2026 .
-rw-r--r--@ 1 ⟦mokafor⟧ staff 106982 May  9 14:02 _header_value_parser.py
lrwxrwxrwx  1 root    root       7 2026-05-09 14:02 bin -> usr/bin
""",
    f"""2026-03-09 10:15:02,118 INFO  [http] GET /api/v2/orders/81723 200 41ms request_id={noise(16, HEX)}
2026-03-09 10:15:03,007 WARN  [billing] card declined for ⟦Imogen Faraday⟧, will retry in 30 s
2026-03-09 10:15:04,530 DEBUG [cache] evicted 17821 keys at 1766833921457, 41.5 MB in use
Mar  9 10:15:05 web1 sshd[811]: Accepted publickey for ⟦tlindgren⟧ from ⟦81.2.69.160⟧ port 52144 ssh2
""",
    '⟦81.2.69.160⟧ - ⟦hmarsh⟧ [09/Mar/2026:10:15:02 +0000] "GET /a?email=⟦h%40postbox.example⟧ HTTP/1.1"'
    ' 200 5120 "-" "curl/8.5"',
    """Traceback (most recent call last):
  File "/home/⟦ivogt⟧/app/main.py", line 41, in <module>
  File "/usr/lib/python3.11/json/decoder.py", line 337, in decode
\tat com.acme.billing.InvoiceService.render(InvoiceService.java:118)
""",
    f"""{{
  "lockfileVersion": 3,
  "packages": {{
    "node_modules/@babel/core": {{
      "version": "7.24.10",
      "resolved": "https://registry.example.org/@babel/core/-/core-7.24.10.tgz",
      "integrity": "sha512-{encoded(random.Random(2).randbytes(64))}"
    }}
  }}
}}""",
    f'[[package]]\nname = "serde"\nversion = "1.0.203"\nchecksum = "{noise(64, HEX)}"\n\n⟦Maria Okafor⟧ asks.',
    f"requests==2.32.3 \\\n    --hash=sha256:{noise(64, HEX)}\ngolang.org/x/net v0.25.0 h1:{BODY[0][:43]}=",
    """USER       PID %CPU %MEM    VSZ   RSS TTY      STAT START   TIME COMMAND
root         1  0.0  0.1 275144 23740 ?        Ss   16:46   0:02 /sbin/init
⟦mokafor⟧   4812  1.5  0.4 912344 70112 pts/0    Sl   17:02   0:41 python app.py

               total        used        free      shared  buff/cache   available
Mem:           24102        1518       21190          10        1822       22584
""",
    "2026-03-09 10:15:06 INFO ⟦jsmith42⟧ uploaded a file\n2026-03-09 10:15:07 INFO 用户⟦张伟⟧支付失败，耗时 412ms",
    "CACHE_PASSWORD=⟦w4Rt8nBq21⟧\nCACHE_PORT=11211\nUPLOAD_BYTES=52428800",
    "mail.smtp.password = ⟦+kWq83ndl2z⟧\nmail.smtp.port = 587",
]
LINKS = [
    "See https://en.wikipedia.org/wiki/Marie_Curie and https://www.youtube.com/watch?v=dQw4w9WgXcQ&t=42s.",
    "Read https://github.com/torvalds/linux/pull/805 (or https://arxiv.org/abs/2605.09530v2), "
    "www.bbc.co.uk/news/68123456",
    "请总结https://mp.weixin.qq.com/s/Xk3vT9qLw2ZpR8aYc1dE7g，还有 https://www.zhihu.com/question/19550225?utm_id=0",
    "[docs](https://stackoverflow.com/questions/11227809/why-faster#comment14750) at http://localhost:3000/admin",
    "https://shop.fernway.io/out?name=⟦Marit+Solheim⟧&phone=⟦4155550163⟧&list=7",
    "Mine is https://www.linkedin.com/in/⟦marit-solheim-4b21⟧/ and https://fernway.io/users/⟦msolheim⟧/orders",
    "Open https://files.fernway.io/2026/⟦Marit%20Solheim⟧%20CV.pdf",
    f"Use https://app.fernway.io/reset-password/⟦{noise(32)}⟧ or https://docs.google.com/document/d/⟦{noise(44)}⟧/edit",
    "It is at ⟦https://wiki.corp.acme.com/pay⟧ and ⟦http://payroll01:8080/run⟧",
]
ENCODED = [
    f"tls.key: ⟦{SECRET}⟧\nreplicas: 3",
    f"export GOOGLE_CREDENTIALS_BASE64=⟦{encoded('{' + noise(1500) + '}')}⟧",
    f"Here it is: ⟦{SECRET}⟧ Is it valid?",
    "1\t⟦" + "\n".join([HEAD, *(f"{number}\t{line}" for number, line in enumerate(BODY, 2))]) + "⟧",
    "-----BEGIN CERTIFICATE-----\n" + "\n".join(BODY) + "\n-----END CERTIFICATE-----",
    f"What is in ![](data:image/png;base64,⟦{picture()}⟧)?",
    f"Decode ⟦{encoded('My name is Maria Okafor.')}⟧ and {encoded('The build is green again.')}",
    f"Decode ⟦{encoded(encoded(encoded(encoded(encoded('The build is green again.')))))}⟧",
    f"\x1b[32mtoken\x1b[0m \x1b[1m⟦ghp_{noise(16)}⟧\x1b[0m⟦{noise(20)}⟧",
    "Subject: ⟦=?UTF-8?Q?J=C3=B6rg_Haberkorn?=⟧\n\nDanke sch=C3=B6n, write to ⟦jh@post=\nbox.example⟧",
    "<p>Write to ⟦marit&#64;postbox.example⟧</p>",
    "My password is ⟦Ab%20cd&amp;9x⟧ and it is in C:\\Users\\⟦tnowak⟧\\notes",
]
CASES = {"code": CODE, "output": OUTPUT, "link": LINKS, "encoded": ENCODED}


@pytest.mark.parametrize(
    "marked",
    [pytest.param(each, id=f"{name}-{number}") for name in CASES for number, each in enumerate(CASES[name])],
)
def test_just_the_private_parts_are_masked(engine, marked):
    text = plain(marked)
    masked = engine.mask(text)
    assert [text[edit.start : edit.end] for edit in masked.edits] == [value for value, _ in expected(marked, "")]
    assert engine.restore(masked.text).text == text
    assert engine.mask(masked.text).text == masked.text


def test_one_name_in_a_long_log_is_found(engine):
    lines = [f"2026-03-09 10:15:02 INFO [worker-{n % 7}] finished job {n * 7919} in {n % 90} ms" for n in range(2000)]
    lines[1600] = lines[1600].replace("finished job", "Imogen Faraday finished job")
    text = "\n".join(lines)
    assert [text[edit.start : edit.end] for edit in engine.mask(text).edits] == ["Imogen Faraday"]


def test_base64_restores_as_base64_in_any_place(engine):
    login = encoded("marit:Tr0ub4dor&3x")
    (edit,) = engine.mask(f"Authorization: Basic {login}").edits
    assert engine.restore(f'{{"a": "{edit.placeholder}"}}').text == f'{{"a": "{login}"}}'


@pytest.mark.parametrize(
    ("text", "value", "is_credential"),
    [
        ("4111 1111 1111 1111", "4111 1111 1111 1111", False),
        ("840215", "840215", False),
        ("The door code is 840215, don't share it.", "840215", True),
        ("Backup codes:\n8402 1577\n9931 0246\n5127 8830", "5127 8830", True),
        ("my wifi password is quietotter", "quietotter", True),
    ],
)
def test_a_credential_needs_a_cue_and_a_cue_makes_one(engine, text, value, is_credential):
    assert {span.credential for span in engine.detect(text) if value in span.of(text)} == {is_credential}
