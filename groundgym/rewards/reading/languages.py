"""The words of other languages that decide an answer, put into English for the other rules.

Chinese, Japanese, Korean, Russian, Spanish, Portuguese, French, Italian, German and Dutch. A word
that is also English is listed only in a setting where it cannot be. Earlier entries win.
"""

# ruff: noqa: RUF001

import re

from groundgym.rewards.reading.cues import FILLER
from groundgym.rewards.reading.things import traits

_ALONE = r"(?= ?(?:[-,.!;:/<}\"\n]|\Z))"
_OPENS = r"(?<!\w)"
_SEPARATE_WORDS = {
    "I can't tell": r"n(?:o|ão|on) (?:lo |la |se |é |es |è )?(?:s[eé]|sei|so(?<=n so)|so(?<=lo so)"
    r"|sabría|puedo|posso|consigo|riesco|(?<=[sèé] )pos+[ií][bv][ie]le?"
    r"|tengo|tenho acesso|estoy segur[oa]|tenho certeza"
    r"|sono sicur[oa]|puede (?:saber|determinar))(?! (?:ver|vedere) (?:ning|nenh|ness))"
    r"|ne (?:le )?(?:sais|peux|suis) pas|impos+[ií][bv][ie]le? (?:de|da|saber|dire|determinar)"
    r"|aucune idée|ni idea|wei(?:ß|ss) (?:ich |es )?nicht|kann (?:ich )?(?:\w+ ){0,4}nicht"
    r"|nicht sicher|keine ahnung|weet (?:het )?niet|не (?:знаю|могу|уверена?)|невозможно"
    r"|(?:no (?:veo|hay)|não (?:vejo|há)|non vedo|pas d'|aucune|kein) ?(?:\w+ )?"
    r"(?:imagen|imagem|immagine|(?<=[' ])image|bild)",
    "at least": r"(?:al|pelo|ao|por lo) menos|(?:como|no) mínimo|au (?:moins|minimum)|almeno"
    r"|mindestens|wenigstens|zumindest|minstens|ten ?minste|не мен(?:ее|ьше)|минимум"
    r"|по (?:крайней|меньшей) мере",
    "at most": r"(?:como|no) máximo|a lo sumo|au (?:plus|maximum)|al massimo|höchstens|maximal"
    r"|bis zu|hoogstens|jusqu'à|(?:hasta|até|fino a|до)(?= \d)|не бол(?:ее|ьше)|максимум",
    "more than": r"(?:m[aá]s|mais) de|plus de|più di|mehr als|meer dan"
    r"|(?:über|oltre|более|больше)(?= \d)",
    "less than": r"menos de|moins de|meno di|weniger als|minder dan|(?:unter|менее|меньше)(?= \d)",
    "or more": r"o más|ou mais|ou plus|o più|oder mehr|или бол(?:ее|ьше)",
    "or less": r"o menos(?<!más o menos)|ou menos|ou moins|oder weniger|или мен(?:ее|ьше)",
    "between": r"entre|zwischen|tussen|между|(?:tra|fra|от)(?= \d)",
    "or": r"ou|oder|oppure|или|либо|(?<=\w )(?-i:o)(?= \w)",
    "and a half": r"y medio|e meio|et demi|e mezzo|с половиной",
    "and": r"und|и|(?<=\w )(?-i:et(?= \w)|[ye](?= \d| n(?:o|ão)\b))",
    "maybe": r"quizás?|tal ?vez|posiblemente|peut-être|forse|vielleicht|möglicherweise|misschien"
    r"|возможно|может быть",
    "so": r"por (?:lo )?tanto|así que|portanto|donc|quindi|daher|deshalb|значит|итак|поэтому",
    "in total": r"en total|no total|ao todo|au total|in totale|insgesamt|всего",
    "answer is": r"(?:respuesta|resposta|réponse|risposta|antwort|ответ)(?: \w+)?"
    r"(?: ?:| (?:es|é|est|è|ist|lautet):?)",
    "yes": rf"sí|sì|oui|ja(?= (?:und|oder|en|of) )|sim(?= e )|да(?= и )"
    rf"|(?:si|sim|ja|да|evet|نعم|हाँ|हां){_ALONE}",
    "no": rf"nein|(?:non|não|nao|nee|нет|hayır|لا|नहीं){_ALONE}|keinen?|aucune?|ning[uú]n[oa]?"
    r"|nenhuma?|nessun[oa]?|pas de|нет",
    "not": r"no (?:son|es|está\w?|(?:hay|veo)(?= \d))|não(?: (?:são|é|há))?|non (?:ci )?(?:sono|è)"
    r"|pas|nicht|niet|не",
    "to": r"(?<=\d )(?:à|bis|a|tot)(?= \d)",
    "on the": r"no(?= (?:chão|centro|fundo|canto|lado|meio|piso)\b)",
    "0": "cero|zéro|ноль",
    "1": rf"(?:uno|eins|один){_ALONE}|(?:un|um|ein)(?= m[eè]t)",
    "2": rf"dos|dois|duas|deux|due(?={_ALONE}| cubi| sfere| oggetti| metri)"
    r"|zwei|twee|дв[ае]",
    "3": "tres|três|trois|tre|drei|drie|три",
    "4": "cuatro|quatro|quatre|quattro|vier|четыре",
    "5": "cinco|cinq|cinque|fünf|vijf|пять",
    "6": "seis|sechs|zes|шесть",
    "7": "siete|sete|sept|sette|sieben|семь",
    "8": "ocho|oito|huit|acht|восемь",
    "9": "nueve|nove|neuf|neun|девять",
    "10": "diez|dez|dix|dieci|zehn|десять",
    "cm": r"[cz]ent[ií]m[eè]t(?:ros?|r[ie]|res|ern?)|сантиметр\w*|см",
    "mm": r"mill?[ií]m[eè]t(?:ros?|r[ie]|res|ern?)|миллиметр\w*|мм",
    "m": r"metros|(?<=[\dnm] )metro|metri|mètres?|metern|метр\w*|м",
    "ft": r"(?<=\d )pies?|pés|pieds?|piedi|fu(?:ß|ss)|фут\w*",
    "inches": r"pulgadas?|polegadas?|pouces?|pollici|zoll|дюйм\w*",
}
# Scripts that put no space between a word and its neighbours.
_JOINED_WORDS = {
    "I can't tell": "不知道|不确定|不清楚|[无無]法|看不[到清见]图|没有.{0,3}图[片像]|难以|"
    "[わ分]かりません|できません|不明|모르|알 수 없|할 수 없",
    "whether": "是否|是不是",
    "answer is": "答案[是为為]?:?|答えは|정답은",
    "yes": rf"{_OPENS}(?:是的?|[对對]的?|有的?|可以|能|没错|はい|네|예){_ALONE}",
    "no": rf"{_OPENS}(?:不是?的?|不[对對在能]|不可以|否|いいえ|아니[요오]|아뇨){_ALONE}",
    "at least": "至少|最少|不少于|起码|少なくとも|최소|적어도",
    "at most": "[至最]多|不超过|不多于|최대",
    "more than": "超过|多于|大于|不止",
    "less than": "少于|小于|不到|不足",
    "or more": "[个個つ]?以上|개? ?이상|多[个米]",
    "or less": "[个個つ]?(?:以下|以内|未満)|개? ?이하",
    "is wrong": "[個つ]?(?:では|じゃ)(?:ありません|ない)|개?[가이] 아[닙니]",
    "not": r"不是|并非|没有(?=[\d两三四五六七八九十])",
    "or": r"或者?|还是|または|또는|(?<=[\d個つ])か(?=\d)",
    "and": r"(?<=[\d米])[和与](?=\d)",
    "to": r"(?<=[\d米])[到至](?=\d)|から(?=\d)",
    "maybe": "可能|也许|たぶん|아마",
    "so": "所以|因此|したがって|따라서",
    "in total": "[总一]?共|合計|총",
    "0": "零(?=[个個])",
    "1": "(?:(?<=有)|^)一(?=[个個]|米)",
    **{
        str(value): rf"(?<![一两二三四五六七八九十第点])[{signs}](?=[个個つ米]|{_ALONE})"
        for value, signs in enumerate(["两二兩", *"三四五六七八九十"], 2)
    },
    "cm": "厘米|公分|センチ(?:メートル)?|센티(?:미터)?",
    "mm": "毫米|ミリ(?:メートル)?",
    "km": "公里|千米",
    "m and a half": "米半",
    "m": "米|公尺|メートル|미터",
    "ft": "英尺|フィート|피트",
    "inches": "英寸|インチ|인치",
    "no such": "没有(?=\\w)",
    "no ": f"没有{_ALONE}",
}


def _any_of(words: dict[str, str]) -> str:
    return "|".join(f"({pattern})" for pattern in words.values())


_ENGLISH = ["", *_JOINED_WORDS, *_SEPARATE_WORDS]
_FOREIGN = re.compile(
    rf"(?=[\u3000-\ud7ff])(?:{_any_of(_JOINED_WORDS)})"
    rf"|(?<![\w'-])(?=[^\W\d])(?:{_any_of(_SEPARATE_WORDS)})(?![\w'-])",
    re.IGNORECASE,
)
_SPARE_SPACE = re.compile(r"(?<![^ \n]) | (?=[,.!?:])")
# Common words that show a reply to be in English or in one of the ten.
_FAMILIAR = re.compile(
    r"[\u3040-\ud7ff]|\b(?:[a-z]{3,}(?:ly|ed)|we|ha(?:s|ve)|g[eo]t|with|from|at|by|than|gap|hay"
    r"|há|veo|vejo|son|são|unos|cerca|existem|tem|c(?:ue|o)nto|\w+mente|el|las?|les?|los|il|je|j'en"
    r"|environ|sono|vedo|circa|ich|es|das|sind|etwa|ungefähr|ik|zijn|staan|ongeveer|image[nm]"
    r"|immagine|bild|abstand|dist[aâ]n[cz]i?a|есть|вижу|здесь|на|в|около|примерно|расстояние)\b"
)


def is_unknown(before: str, after: str, question: str) -> bool:
    """Whether a number stands among words of some other language, which may make it a bound."""
    follows_a_word = before.rstrip()[-1:].isalpha()
    leads_a_phrase = after.count(" ") > 1 and not after.isascii()
    if not (follows_a_word or leads_a_phrase or after.startswith("'")):
        return False
    words = set(re.findall(r"[^\W\d][\w']*", f"{before} {after}")) - {"a", "to", "no", "me"}
    is_english = words & FILLER or words & set(re.findall(r"\w{4,}", question)) or traits(after)
    return not (is_english or _FAMILIAR.search(f"{before} {after}"))


def in_english(text: str) -> str:
    """Plain text with each listed word replaced, and the rest as it was."""
    text, count = _FOREIGN.subn(lambda found: f" {_ENGLISH[found.lastindex or 0]} ", text)
    return _SPARE_SPACE.sub("", text).strip() if count else text
