"""Spellings under which a gazetteer may hold a name that was written in Korean, simplified Chinese or hiragana."""

import re
import unicodedata
from collections.abc import Iterator

_FIRST_SYLLABLE, _SYLLABLES = 0xAC00, 11_172
_INITIALS = re.split(",", "g,kk,n,d,tt,r,m,b,pp,s,ss,,j,jj,ch,k,t,p,h")
_VOWELS = re.split(",", "a,ae,ya,yae,eo,e,yeo,ye,o,wa,wae,oe,yo,u,wo,we,wi,yu,eu,ui,i")
_FINALS = re.split(",", ",k,k,k,n,n,n,t,l,k,m,l,l,l,p,l,m,p,p,t,t,ng,t,t,k,t,p,t")
# Korean writes Japanese sounds by fixed rules, which these undo.
_TO_HEPBURN = (
    ("t([kpst])", r"\1\1"),
    ("sseu|cheu", "tsu"),
    ("jeu", "zu"),
    ("eu", "u"),
    ("si", "shi"),
    ("sy", "sh"),
    ("(?<![cs])hu", "fu"),
    ("j([ae])", r"z\1"),
)
_KANA_TO_HEPBURN = (
    ("small tu(.)", r"\1\1"),
    ("i?small ", ""),
    ("hu", "fu"),
    ("tu", "tsu"),
    ("du", "zu"),
    ("s(?:y|(?=i))", "sh"),
    ("t(?:y|(?=i))", "ch"),
    ("[zd](?:y|(?=i))", "j"),
    ("o[ou]", "o"),
    ("uu", "u"),
)
_TO_KATAKANA = {each: each + 0x60 for each in range(ord("ぁ"), ord("ゔ") + 1)}
_UNVOICED = {
    "g": "k",
    "d": "t",
    "j": "ch",
}  # at the start of a word, Korean writes these alike
_SIMPLIFIED = "东冲绳涩镰仓关滨户贺冈广岛长爱德宫马叶县桥泽轻馆儿兴库岚银惠黑龙须宾乡热饭盐赞濑边驿站"
_SIMPLIFIED += "见稻阁园岭门厅纪术协罗兰丽"
_JAPANESE = "東沖縄渋鎌倉関浜戸賀岡広島長愛徳宮馬葉県橋沢軽館児興庫嵐銀恵黒竜須浜郷熱飯塩讃瀬辺駅駅"
_JAPANESE += "見稲閣園嶺門庁紀術協羅蘭麗"
_TO_JAPANESE = str.maketrans(_SIMPLIFIED, _JAPANESE)


def other_spellings(name: str) -> Iterator[str]:
    """경주 gives Gyeongju, 고베 gives Kobe among others, 冲绳 gives 沖縄, and きょうと Kyoto."""
    if (japanese := name.translate(_TO_JAPANESE)) != name:
        yield japanese
    if "ッ" in name and len(name) > 5:  # in foreign names it comes and goes: ミッシェル, ミシェル
        yield name.replace("ッ", "")
    if re.fullmatch("[ぁ-ゔ][ぁ-ゔー]{2,}(?<!っ)", name):
        yield name.translate(_TO_KATAKANA)
        spelt = _from_hiragana(name.replace("ー", "")).capitalize()
        yield from dict.fromkeys((spelt, re.sub("n(?=[bmp])", "m", spelt)))
    if not name or not all(0 <= ord(each) - _FIRST_SYLLABLE < _SYLLABLES for each in name):
        return
    stem, suffix = (name[:-1], " Station") if len(name) > 2 and name.endswith("역") else (name, "")
    korean = hepburn = "".join(map(_romanised, stem))
    for pattern, replacement in _TO_HEPBURN:
        hepburn = re.sub(pattern, replacement, hepburn)
    unvoiced = _UNVOICED.get(hepburn[0], hepburn[0]) + hepburn[1:]
    yield from (spelling.capitalize() + suffix for spelling in dict.fromkeys((korean, unvoiced, hepburn)))


def hangul_romanised(text: str) -> str:
    """경복궁 gives Gyeongbokgung. Other scripts stay as they are."""
    return re.sub("[가-힣]+", lambda word: "".join(map(_romanised, word[0])).capitalize(), text)


def _from_hiragana(name: str) -> str:
    spelt = "".join(unicodedata.name(each).removeprefix("HIRAGANA LETTER ").lower() for each in name)
    for pattern, replacement in _KANA_TO_HEPBURN:
        spelt = re.sub(pattern, replacement, spelt)
    return spelt


def _romanised(syllable: str) -> str:
    rest, final = divmod(ord(syllable) - _FIRST_SYLLABLE, len(_FINALS))
    initial, vowel = divmod(rest, len(_VOWELS))
    return _INITIALS[initial] + _VOWELS[vowel] + _FINALS[final]
