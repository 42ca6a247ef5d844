"""Passwords, keys and codes that are known by what is said around them: "my password is …", `api_key=…`, 密码是…"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from graphmem.text.screening.screen import HAN, NEARBY, Hit, Screen, Span
from graphmem.text.screening.secrecy import could_be_secret, is_base62, is_generated, is_no_word, is_ticket

PASSWORD = (
    r"pass[ _-]?(?:word|wd|phrase|code)|pwd|psk|(?:wi-?fi|wpa2?|network) (?:key|code)|snmp[ _]community|密码|密碼|口令"
)
KEY = (
    r"(?:api|access|secret|private|licen[sc]e|product|encryption|signing|account|app|auth|master|subscription|shared"
    r"|client|admin|service|recovery)[ _-]?key(?:[ _-]?base)?|secret|token|密钥|秘钥|私钥|密鑰|令牌|授权码"
)
CODE = r"pin|cvv2?|cvc2?|otp|(?:verification|security|one[ _-]time|2fa|mfa|door|alarm|recovery)[ _]code|验证码|安全码"
NO_CREDENTIAL = re.compile(
    r"((page|next|sync|continuation|pagination|idempotency|cursor|cancell?ation)[ _-]?|\b1)$", re.I
)
COMMON = 4.5  # on the Zipf scale, where "fine" and "weak" are above and "dragon" is below


class Told(IntEnum):
    """How plainly a value is said to be the secret."""

    BESIDE = 1
    STATED = 2
    ASSIGNED = 3


_WHOSE = (
    r"(?: +(?:for|of|on|to|in|at|that|which|i|we|you|they|he|she)(?: +[^\s,;:]*[^\s,;:.]){1,6}?| *\([^()\n]{1,40}\))??"
)
_IS = (
    r"(?: +(?:is|was|has been|will be|got))?(?: +now)? +(?:changed|set|reset|updated|rotated)(?: back)? +(?:to|as)"
    r"|(?:'s|(?:,[a-z ]{1,20},)? +(?:is|was|are|(?:will|should|would)(?: now| still)? be|remains|becomes|to be))"
    r"(?: +(?:now|still|just|currently|actually))?"
)
_ZH_ASIDE = r"(?:（[^（）\n]{1,20}）)? *"
_ZH_WHOSE = rf"{_ZH_ASIDE}[{HAN}]{{0,6}}?"
_ZH_IS = r"(?:[改换设变置新]成|[改换设变置新]为|是|为|為|用|改)了?"
_JOINTS = [
    (re.compile(r"""=(?![= ])|\\?["']? *(?:=>|:=|=) *(?=["'])|\\?["'] ?: ?|>(?=[^<\s]+</)"""), Told.ASSIGNED),
    (re.compile(r" *(?:=>|:=|=(?!=)) *"), Told.STATED),
    (re.compile(rf"{_WHOSE}(?:{_IS})(?: *[:,]\s*| +- +|\s+)", re.IGNORECASE), Told.STATED),
    (re.compile(rf"{_WHOSE}[*`]* *(?::(?!//)[*]*\s*|->\s*|[→|] *)", re.IGNORECASE), Told.STATED),
    (re.compile(rf"{_ZH_WHOSE}{_ZH_IS} *[:，]? *|{_ZH_ASIDE}: *"), Told.STATED),
    (re.compile(rf"{_WHOSE} *(?:—|- ) *|{_ZH_WHOSE}: *", re.IGNORECASE), Told.BESIDE),
    (re.compile(rf" *|{_WHOSE}\? +it(?:'s| is) +", re.IGNORECASE), Told.BESIDE),
    (re.compile(rf"{_WHOSE}[?,.] +(?:it|which)(?:'s| is) +| +\(", re.IGNORECASE), Told.BESIDE),
]
_CHANGING = re.compile(r"\b(?:change|set|reset|update|rotate)[a-z]* +(?:[^\s,.;]+ +){0,4}\w*$", re.IGNORECASE)
_A_TOPIC = re.compile(r"\b(?:forgot(?:ten)?|lost|change|reset|update) (?:my |the )?$", re.IGNORECASE)
_CHANGED_TO = [
    (re.compile(rf"{_WHOSE} +(?:to|as) +", re.IGNORECASE), Told.STATED),
    (re.compile(rf"{_WHOSE} +from +", re.IGNORECASE), Told.BESIDE),
]
_VALUE = re.compile(
    r"""\\?(?P<quote>["'`])(?P<quoted>(?:\\.(?![,}\s])|[^\n])+?)\\?(?P=quote)(?!\w)
    |(?P<bare>(?:(?![;&,][A-Za-z_ ]+=|</|\\n)[!#-_a-~])+)""",
    re.VERBOSE,
)
_REST_OF_IT = re.compile(r"[\w+/=.~-]*", re.ASCII)
_CLAUSE_ENDS = re.compile(r"""\s*$| *[\n.,;!)"'，。；）]| +(?:and|but|so|if|for|on|in case|now|btw|please|-) """)
_STRONG = re.compile(r"(?=.*[a-z])(?=.*\d)(?!.*@.*\.)(?:[A-Za-z0-9]+[!@#$^*].*\w.*|(?=.*[A-Z])\w{7,}[!@#$^]+)")
_RUN = re.compile(r"(?<![/!#-&*+\-.0-9?-Z^_a-z~])[!#-&*+\-.0-9?-Z^_a-z~]{6,200}+(?!/)")
_UNIT = re.compile(r" ?(?:mm|cm|ms|inch|chars|characters|digits|位|毫米)", re.IGNORECASE)
_PHRASE = re.compile(r"[a-z]{3,}(?: [a-z]{3,}){3,7}(?= *(?:$|[\n.,;]))")
_DESCRIBES = re.compile(
    r""".*(?:ed|ing|ly|[ai]ble|ive|ous|less|ful|ory|ent|ant|ic|al|ure|ion)|(?:in|un|non-?|re-?|case-|one-|self-).+|.+-only
    |blank|empty|weak|valid|stale|bogus|garbage|gibberish|lowercase|uppercase|complex|random|temporary|hidden|stolen
    |(?:for|over|hand)?(?:gotten|written)|forgot|obsolete|overdue|expires?|expiry|okay|secret|sufficient|default|okta
    |mismatch|null|plaintext|cleartext|blocked|locked|lengthy|tricky|faulty|elsewhere|vault|ldap|sso|bitwarden|lastpass
    |keepass|ditto|updates?|changes?|rotate|expire|verify|enter|retry|contact|minimum|maximum|denied|failure|errors?""",
    re.VERBOSE | re.IGNORECASE,
)
_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """the and but for not too very also only just still now being been all any our your their his her its this that
        these those with from into about than then when what which who how why will can must should may are was were has
        have had does same every never always way much more less long short enough again valid wrong ask see use get""",
    )
)


@dataclass(frozen=True)
class Value:
    text: str
    start: int
    told: Told
    quoted: bool
    rest: str  # what follows it

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)


def _values(hit: Hit) -> Iterator[Value]:
    """What the words after a cue may give as its value."""
    if re.match(r"[A-Za-z]", hit.after) and hit.found.isascii():
        return
    for joint, told in _JOINTS + (_CHANGED_TO if _CHANGING.search(hit.before) else []):
        if (joined := joint.match(hit.after)) and (joined[0] or not hit.found.isascii()):
            a_title = joined[0].strip() == ":" and _A_TOPIC.search(hit.before)  # "Forgot password: Outlook"
            yield from _value_at(hit, joined.end(), Told.BESIDE if a_title else told)


def _value_at(hit: Hit, place: int, told: Told) -> Iterator[Value]:
    if not (found := _VALUE.match(hit.after, place)):
        return
    start = hit.end + found.start("quoted" if found["quoted"] else "bare")
    text = found["quoted"] or found["bare"].rstrip(".,;:)]}'\\") or found["bare"]
    yield Value(text, start, told, bool(found["quoted"]), hit.after[start - hit.end + len(text) :])


def _given(is_secret: Callable[[Value], bool]) -> Callable[[Hit], Iterator[Span]]:
    def judge(hit: Hit) -> Iterator[Span]:
        for value in () if NO_CREDENTIAL.search(hit.before) else _values(hit):
            if could_be_secret(value.text) and is_secret(value):
                yield value.span

    return judge


def _is_password(value: Value) -> bool:
    text = value.text
    if value.told is Told.ASSIGNED:
        return len(text) > 2 and text.count(" ") < 6
    if value.told is Told.BESIDE:
        marked = is_no_word(text) and len(text) >= 6 and text[0] not in "(-_/.:'" and " " not in text
        return (marked or (value.quoted and _is_an_odd_word(text))) and not is_ticket(text)
    if value.quoted:
        return " " not in text or bool(_PHRASE.fullmatch(text)) or is_no_word(text)
    return is_no_word(text) or (bool(_CLAUSE_ENDS.match(value.rest)) and _is_an_odd_word(text.rstrip("!")))


def _is_an_odd_word(text: str) -> bool:
    """ "The password is swordfish", and not "the password is wrong"."""
    if text.lower() in ("password", "welcome", "admin", "root", "test", "letmein", "qwerty"):
        return True
    if not re.fullmatch(r"[A-Za-z][A-Za-z_-]{3,}", text) or (_DESCRIBES.fullmatch(text) and text.count("-") < 2):
        return False
    from wordfreq import zipf_frequency  # slow to load

    return text.count("-") > 1 or bool(zipf_frequency(text, "en") < COMMON)


def _is_key(value: Value) -> bool:
    text = value.text
    if " " in text or len(text) < 8 or is_ticket(text):
        return False
    if value.told is Told.BESIDE:
        return len(text) >= 16 and is_generated(text) and text[0].isalnum()
    if re.search(r"-[a-z]+ed$|[(\[]", text):
        return False
    grouped = re.fullmatch(r"[A-Z0-9]{4,6}(-[A-Z0-9]{4,6}){2,}", text)
    a_name = re.fullmatch(r"[a-z][a-z0-9]*([-./][a-z0-9]+)+|[a-z]+(_[a-z]+)+|([A-Z][a-z]{2,})+", text)
    return is_generated(text) or bool(grouped) or (not a_name and (value.told is Told.ASSIGNED or is_no_word(text)))


def _is_code(value: Value) -> bool:
    return (
        value.text.isdigit()
        and (4 if value.told is Told.BESIDE else 3) <= len(value.text) <= 8
        and not _UNIT.match(value.rest)
    )


def _key(hit: Hit) -> Iterator[Span]:
    """A key may be longer than the stretch that is looked at."""
    for start, end in _given(_is_key)(hit):
        rest = _REST_OF_IT.match(hit.text, end, end + 20_000) if end == hit.end + len(hit.after) else None
        yield start, rest.end() if rest else end


def _nearby(looks_like_one: Callable[[str], object]) -> Callable[[Hit], Iterator[Span]]:
    """However it is worded: close to the cue, nothing else has that look. Addresses and paths are left whole."""

    def judge(hit: Hit) -> Iterator[Span]:
        start, end = hit.start - len(hit.before), hit.end + NEARBY // 2
        for found in () if NO_CREDENTIAL.search(hit.before) else _RUN.finditer(hit.text, start, end + NEARBY):
            text = found[0].rstrip(".?").strip("*")
            if found.start() < end and looks_like_one(text) and could_be_secret(text):
                yield (place := found.start() + found[0].index(text)), place + len(text)

    return judge


def _strong(hit: Hit) -> list[Span]:
    return _unlike_a_word(hit) if _STRONG.fullmatch(hit.found.rstrip(".,;)")) else []


def _passphrase(hit: Hit) -> list[Span]:
    words = hit.found.split()
    return hit.only_if(_FUNCTION_WORDS.isdisjoint(words) and not _DESCRIBES.fullmatch(words[0]))


def _unlike_a_word(hit: Hit) -> list[Span]:
    text = hit.found.rstrip(".,;)")
    secret = len(text) >= 6 and is_no_word(text) and could_be_secret(text) and not is_ticket(text)
    return [(hit.start, hit.start + len(text))] if secret else []


_TOKEN = r"""["'`]?([!#-&(-_a-~]{4,100})["'`]?"""
_LOGIN = r"(?:\b(?:credentials?|creds|log ?in(?: details)?|log(?:ged)? ?in with|sign in with)|账号|账户|帐号|账密|密码)"

PASSWORDS = [
    Screen(
        "password",
        rf"(?i){PASSWORD}|\bpass\b|passwort|mot de passe|\bnet user\b|securestring",
        _nearby(_STRONG.fullmatch),
    ),
    Screen("password", rf"(?i)\b(?:root|admin|administrator|sa) ?/ ?{_TOKEN}", _strong),
    Screen("password", rf"(?i)(?:password|密码)[^\n]{{0,30}}(?:new one is:? |新的[是为]:? ?){_TOKEN}", _unlike_a_word),
    Screen("key or token", rf"(?i){KEY}", _nearby(is_base62)),
    Screen("password", rf"(?i){PASSWORD}|\bpw\b|[_.]pass\b|[_.]pw\b", _given(_is_password)),
    Screen("password", r"(?i)\bpass(?: *[:=]| is) *([!-~]+)", _unlike_a_word),
    Screen(
        "password",
        r"(?i)pass(?:word|phrase)(?: is:?|:) ((?-i:[a-z]{3,}(?: [a-z]{3,}){3,7})) *(?:$|[\n.,;])",
        _passphrase,
    ),
    Screen(
        "password",
        rf"(?i){_TOKEN} (?:is|as) (?:(?:the|my|our|your|his|her|their) (?:\w+ )?)?(?:password|api key|token)\b",
        _unlike_a_word,
    ),
    Screen("password", rf"{_TOKEN} ?(?:作为|当作|就是|是)[{HAN}]{{0,5}}密码", _unlike_a_word),
    Screen("password", rf"(?i)password[^\n.]{{0,30}} from [!-~]+ to {_TOKEN}", _unlike_a_word),
    Screen("password", rf"(?i){_LOGIN}(?: for \S+)?(?: is| are|是|为)?:? *[\w.@-]+(?: ?/ ?|:){_TOKEN}", _unlike_a_word),
    Screen("key or token", rf"(?i){KEY}|credentials?|(?-i:[A-Z]_KEY\b|\bSK\b)", _key),
    Screen("PIN or code", rf"(?i)\bpin(?: number| ?码)|(?:\b|_)(?:{CODE})|验证码|安全码", _given(_is_code)),
]
