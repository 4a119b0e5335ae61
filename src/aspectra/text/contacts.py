"""Finds e-mail and street addresses, and card, phone and account numbers, by their patterns.

Numbers are known by their shape. A check digit or a country's numbering plan would let through a card number with
one slip in it, and every phone number written without its country.
"""

import re

E_MAIL, NUMBER, STREET = "[e-mail]", "[number]", "[address]"
_LEAST_DIGITS = 7  # the shortest local phone numbers
_LEAST_ANNOUNCED = 3  # digits after a word such as "PIN"

_LETTER = r"[^\W\u0e00-\u0e7f\u3040-\u9fff]"  # not of a script without spaces, where a word has no visible start
_IN_NAME = rf"(?:{_LETTER}|[.+%'-])"
_AT = r"(?:[@＠]|&(?:amp;)?#(?:0?64|x40);|%40| ?[(\[]at[)\]] ?)"
_SIGN = r"[@＠]|%40|#(?:0?64|x40)|[(\[]at[)\]]"  # what any of those holds
_DOT = r"(?:\.| ?[(\[]dot[)\]] ?)"
_E_MAIL = re.compile(
    rf"(?<!{_LETTER}){_LETTER}{_IN_NAME}{{0,63}}{_AT}(?:(?:{_LETTER}|-){{1,63}}{_DOT}){{1,8}}(?:(?!\d){_LETTER}){{2,24}}",
    re.IGNORECASE,
)
_AT_SIGN, _DIGIT = re.compile(_SIGN, re.IGNORECASE), re.compile(r"\d")  # far quicker to rule out

_SPACE = r"(?:[^\S\r\n]|[\u200b-\u200f\u2060]|&nbsp;)"
_DASH = r"[-\u2010-\u2015\u2212\uff0d]"
_BETWEEN = rf"(?:\)?{_SPACE}{{0,2}}(?:{_DASH}|[/_])?{_SPACE}{{0,2}}\(?|\)?\.)"
_DIGITS = re.compile(rf"(?:(?<![A-Za-z])[A-Za-z]{{1,4}}|\(?\+ ?\(?|\()?\d++(?:{_BETWEEN}\d++)*+")
_WITH_DIGIT = r"(?=[a-z]{0,3}\d)"
_IBAN = re.compile(
    rf"(?<![a-z\d])[a-z]{{2}}\d\d[ -]?[a-z\d]{{4}}(?:[ -]?{_WITH_DIGIT}[a-z\d]{{4}}){{2,7}}"
    rf"(?:[ -]?{_WITH_DIGIT}[a-z\d]{{1,3}})?(?![a-z\d])",
    re.IGNORECASE,
)
_ANNOUNCED = re.compile(
    r"\b(?:(?:account|acct?|a/c|card|member(?:ship)?|customer|policy|phone)\.? ?(?:number|no\b|nr\b|#|id\b|ending)"
    r"|sort code|pin\b|cv[vc]\b)(?:[ .:#]|is\b|was\b|in\b|with\b|code\b){0,8}"
    rf"(?P<number>(?=(?:[a-z-]{{0,4}}\d){{{_LEAST_ANNOUNCED}}})[a-z\d]++(?:-[a-z]{{0,4}}\d[a-z\d]*+)*+)",
    re.IGNORECASE,
)

_DAY, _YEAR, _MONEY = r"(?:[0-2]?\d|3[01])", r"(?:19|20)\d\d", "[$€£¥₹₩₽₺]"
_ALONE = r"(?<!\d{3}[ )/-])(?<!\d{3}\) )"  # after an area code, "10-11-12" is the rest of a phone number
_HARMLESS = re.compile(
    r"(?=\d)(?<!\d)(?<!\d\.)(?:"
    rf"(?<!\d-){_YEAR}(?P<a>[./-]){_DAY}(?P=a){_DAY}(?!(?P=a)\d)"
    rf"|{_DAY}(?P<b>[./-]){_DAY}(?P=b){_YEAR}(?!(?P=b)\d)"
    rf"|{_ALONE}(?:(?<!\d-){_DAY}(?P<c>[./-]){_DAY}(?P=c)\d\d(?!(?P=c)\d)|\d{{1,3}}/(?:5|10|100)|\d{{1,6}}\.\d\d?)"
    r"|[0-2]?\d:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?"
    rf"|(?<={_MONEY})\d{{1,9}}(?:[ .]\d{{3}}){{0,3}}|\d{{1,9}}(?:[ .]\d{{3}}){{0,3}}(?= ?{_MONEY}(?! ?\d))"
    r")(?!\.?\d)"
)
_QUANTITY = re.compile(
    rf"\(?(?:{_YEAR}(?:{_BETWEEN}{_YEAR}){{1,2}}"  # 2019-2020
    rf"|\d{{1,4}}0 ?(?:{_DASH}|/) ?\d{{1,3}}[03]0"  # 500-1000, 0900-1730
    r"|[1-9]\d{0,2}(?P<mark>[ .]?)\d{3}(?P=mark)000(?<!\d{8}))"  # 1 500 000
)

# A street is an address only with a house number: "the branch on Mill Road" is a place.
_HOUSE = r"\d{1,5}[A-Za-z]?(?:[-/]\d{1,4}[A-Za-z]?)?(?!\w)"
_PROPER = r"(?:[A-ZÀ-ÞİŞА-Я][\w'’-]{0,30}\.?|\d{1,3}(?:st|nd|rd|th))"
_PARTICLE = r"(?:(?:de|del|della|di|du|des|da|do|dos|das|la|le|los|las|van|von) |[dl]['’])"
_NO_STREET = (
    r"(?i:the|an?|of|on|in|to|at|for|from|and|or|per|off|by|with|way|(?:min(?:ute)?|hour|mile|star|day|year)s?)"
)
_PLAIN_WORD = rf"(?!{_NO_STREET} )[^\W\d_][\w'’-]{{1,30}}"
_SURE = "street|road|avenue|lane|boulevard|crescent|terrace|st|rd|ave|blvd|ln"
_LIKELY = (
    "Drive|Dr|Close|Court|Ct|Way|Place|Square|Gardens|Grove|Mews|Row|Walk|Parade|Circle|Highway|Parkway|Trail|Nagar"
)
_LEADING = "rue|avenue|boulevard|chemin|impasse|allée|calle|avenida|carrer|paseo|rua|viale|piazza|улица|ул\\.|проспект"
_ENDING = (
    r"stra(?:ß|ss)e|str\.?|gasse|allee|straat|laan|gracht|plein|gatan|vägen|gade|vej|veien|caddesi|cad\.|sokak|sok\."
)
_STREETS = (
    rf"{_HOUSE},? (?:{_PLAIN_WORD} |{_PROPER} ){{1,3}}(?i:{_SURE})\b(?! (?i:bike|trip|tyre|tire|shoe|food))",
    rf"{_HOUSE},? (?:(?!{_NO_STREET} |Hard |[GT]B ){_PROPER} ){{1,3}}(?:{_LIKELY}|{_LIKELY.upper()})\b",
    rf"{_HOUSE},? (?i:{_LEADING}) {_PARTICLE}{{0,2}}{_PLAIN_WORD}(?: {_PARTICLE}{{0,2}}{_PROPER}){{0,2}}",
    rf"(?:(?i:{_LEADING})|Via)(?: {_PARTICLE}{{0,2}}{_PROPER}){{1,3}},? (?:(?i:n[º°o]\.?|д\.) ?)?{_HOUSE}",
    rf"(?:{_PROPER} |[\w-]{{3,40}}?)(?i:{_ENDING}) ?(?:(?i:n[ro])[.:] ?)?{_HOUSE}",
    rf"(?:{_PROPER} [WPRDU]|[A-ZÄÖÜ][\w-]{{2,40}}?[wWpPdDu])(?:eg|latz|amm|fer) {_HOUSE}",
    r"(?i:p\.? ?o\.? box|postfach|postbus) \d+",
)
_FLAT = r"(?i:flat|apt\.?|apartment|unit|suite) #?\d{1,4}[A-Za-z]?\b"
_TOWN = r"(?:,? (?!I\b)[A-ZÀ-Þ][\w'’-]{1,30}){1,3}"
_POSTCODE = r"(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} ?[A-Z]{2}|\d{5,6}(?:-\d{4})?)\b"
_STREET = re.compile(
    rf"(?<![\w$€£./])(?:{_FLAT},? )?(?:{'|'.join(_STREETS)})(?:\.?,? {_FLAT})?"
    rf"(?:(?:\.?{_TOWN})?,? {_POSTCODE}(?:{_TOWN})?|(?=,){_TOWN}(?= *(?:[.;)\n]|$)))?"
)

# True of every text in which `contacts` and `streets` find something. They are for polars, which tests a whole batch.
CONTACT_CUES = rf"(?i){_SIGN}|\d\S{{0,5}}\d\S{{0,5}}\d|\d(?:\D*\d){{{_LEAST_DIGITS - 1}}}"
STREET_CUES = (
    rf"(?i)\d[^ ]*(?: [^ ]+){{0,3}} (?:{_SURE}|{_LIKELY}|{_LEADING})(?-u:\b)|(?:{_LEADING}|via) .*\d"
    rf"|(?:{_ENDING}|weg|platz|damm|ufer|box|postfach|postbus).{{0,5}}\d"
)

Found = list[tuple[int, int, str]]  # start, end, and the mark that is to stand there


def streets(text: str) -> Found:
    return [(*match.span(), STREET) for match in _STREET.finditer(text)]


def contacts(text: str) -> Found:
    found = [(*match.span(), E_MAIL) for match in _E_MAIL.finditer(text)] if _AT_SIGN.search(text) else []
    if (digits := len(_DIGIT.findall(text))) >= _LEAST_ANNOUNCED:
        found += [(*match.span("number"), NUMBER) for match in _ANNOUNCED.finditer(text)]
    if digits < _LEAST_DIGITS:
        return found
    found += [(*match.span(), NUMBER) for match in _IBAN.finditer(text) if _count_digits(match[0]) >= _LEAST_DIGITS]
    for match in _DIGITS.finditer(_HARMLESS.sub(lambda harmless: "\0" * len(harmless[0]), text)):
        if _count_digits(match[0]) >= _LEAST_DIGITS and not _QUANTITY.fullmatch(match[0]):
            opens_bracket = match[0].startswith("(") and match[0].count("(") > match[0].count(")")
            found.append((match.start() + opens_bracket, match.end(), NUMBER))
    return found


def _count_digits(text: str) -> int:
    return sum(map(str.isdecimal, text))
