"""Other values for a marked one, in the same manner, so that the tagger learns from context."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from pathlib import Path
from random import Random

from faker import Faker

from scripts.tagger.markup import Call, Segment, is_chinese
from scripts.tagger.vectors import dictionary
from turnmill.language.lexicon import word_lists
from turnmill.language.names import lexicon
from turnmill.language.text import is_han
from turnmill.language.zh.characters import character
from turnmill.language.zh.describing import describe

LISTS = Path(__file__).with_name("values")
NUMERALS = "零一二三四五六七八九"
ENGLISH = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
LOCALES = "en_US en_GB en_IE en_IN en_NZ es_MX de_DE fr_FR it_IT pl_PL pt_BR tr_TR nl_NL sv_SE"
# A value of one of these fits wherever another does.
CODES = ("account", "order", "staff", "record", "licence", "health")
DATES = {
    True: ("%Y%m%d", "%Y年%m月%d日", "%y年%m月%d号", "%Y-%m-%d", "%Y.%m.%d", "%Y/%m/%d"),
    False: ("%Y%m%d", "%d%m%Y", "%m/%d/%Y", "%d/%m/%y", "%d %m %Y", "%B %d, %Y", "%d %b %Y", "%F"),
}
STAND_INS = ("刘一", "陈二", "张三", "李四", "王五", "赵六", "孙七", "周八", "吴九", "郑十")
FIRM_ENDINGS = ("ly", "ify", "io", "ex", "a", "o", "well", "line", "hub")
KEPT_SHARE, POOLED_SHARE = 0.3, 0.3


def _manner(text: str) -> tuple[bool, bool, int]:
    """A piece is swapped for a piece, and speech for speech."""
    size = len(text.split()) if text.isascii() else len(text) // 2
    return text.isascii(), bool(re.search(r"\d", text)), min(size, 5).bit_length()


class Values:
    def __init__(self, calls: Iterable[Call], rng: Random) -> None:
        self.rng = rng
        self.lists = {
            file.stem: sorted(set(re.split(r"\s*[|\n]\s*", file.read_text("utf-8").strip())))
            for file in LISTS.glob("*.txt")
        }
        for code in ("zh", "en"):
            public = word_lists("public_names", code)
            self.lists |= {f"{code}-{name}": sorted(each) for name, each in public.items()}
        self.pools = defaultdict(list)
        for call in calls:
            for tag, text in (each for line in call for each in line.segments if each.tag):
                self.pools[tag, is_chinese(call), _manner(text)].append(text)
        self.fakers = [Faker(each) for each in LOCALES.split()]
        Faker.seed(rng.random())
        model, words = lexicon(), dictionary()
        self.words = defaultdict(list)
        for word, count, part in words:
            if len(word) > 1 and is_han(word) and count > 2 and not part.startswith("nr"):
                self.words[part].append(word)
        # The dictionary takes many things for people, but few with three characters and a surname.
        things = {
            *model.places,
            *model.not_names,
            *self.lists["zh-brands"],
            *self.lists["zh-places"],
        }
        words = [each for each in words if each[0] not in things]
        self.people = [
            w for w, _, part in words if part == "nrfg" and len(w) == 3 and w[0] in model.surnames
        ]
        self.transcribed = [
            w for w, _, part in words if part == "nrt" and set(w) <= model.foreign.keys()
        ]
        self.surnames = sorted(model.surnames, key=lambda each: (model.surnames[each], each))
        self.given = sorted(model.given, key=lambda each: (model.given[each], each))
        self.english = sorted(model.english_words - model.first_names - model.last_names)
        self.first_names, self.last_names = sorted(model.first_names), sorted(model.last_names)
        # Names that are words too, as in "mr park".
        self.wordlike = [
            sorted(model.english_words & each) for each in (model.first_names, model.last_names)
        ]

    def pick(self, name: str) -> str:
        return self.rng.choice(self.lists[name])

    def skewed(self, options: list[str], power: float) -> str:
        return options[int(len(options) * self.rng.random() ** power)]

    def other(self, segment: Segment, chinese: bool) -> str:
        tag, text = segment
        if tag == "firm":
            return self._chinese_firm() if chinese else self._english_firm(text.islower())
        draw = self.rng.random()
        if draw > KEPT_SHARE + POOLED_SHARE and (made := self._made(tag, text, chinese)):
            return made.lower() if text.islower() else made.upper() if text.isupper() else made
        if draw > KEPT_SHARE and tag not in ("+", "personal", "unknown"):
            pool = self.rng.choice(CODES) if tag in CODES and self.rng.random() < 0.5 else tag
            text = self.rng.choice(self.pools.get((pool, chinese, _manner(text))) or [text])
        return self._renumbered(text, tag, chinese)

    def _made(self, tag: str, old: str, chinese: bool) -> str:
        code = "zh" if is_han(old) else "en"
        match tag:
            case "name" if is_han(old):
                return self.chinese_name(old)
            case "name":
                return self._pinyin(old) if chinese else self.english_name(len(old.split()))
            case "spell" if is_han(old):
                style = self.rng.choice(["word", "shape"])
                return describe(self.skewed(self.given[:1500], 2), style, self.rng)
            case "spell":
                return self.rng.choice([" ", " ", "-"]).join(self.english_name(1).upper())
            case "brand" if self.rng.random() < 0.3 and code == "zh":
                return self.rng.choice(self.words[self.rng.choice(["n", "nz"])])
            case "brand" if self.rng.random() < 0.15:
                return self._products(code)
            case "code" if re.fullmatch(r"[A-Za-z]{4,}\d*", old):
                return self.rng.choice(self.english).upper() + str(
                    self.rng.choice([10, 15, 20, 50, 2025])
                )
            case "brand" | "place" | "answer":
                return self.pick(f"{code}-{tag}s")
            case "address" if len(old.split() if old.isascii() else old) > (
                1 if old.isascii() else 4
            ):
                made = self._chinese_address() if chinese else self._english_address()
                return made if re.search(r"\d", old) else self._spoken(made, chinese)
            case "dob" if re.search(r"\d.*\d{4}|\d{4}.*\d", old):
                born = date(1930, 1, 1) + timedelta(self.rng.randrange(34_000))
                written = born.strftime(self.rng.choice(DATES[chinese]))
                return re.sub(r"(?<!\d)0(?=\d(?!\d))", self.rng.choice(["", "0"]), written)
            case "password" | "account" if re.fullmatch(r"[!-~]*[a-z][!-~]*", old):
                return self._handle(tag == "password")
        return ""

    def _products(self, code: str) -> str:
        """Two things, or a title as a shop would list it."""
        rng, brands = self.rng, [self.pick(f"{code}-brands") for _ in range(2)]
        if code == "en":
            return rng.choice([" and ".join(brands), f"{brands[0]} {rng.choice(self.english)}"])
        nouns = [self.skewed(self.words["n"], 2) for _ in range(rng.randint(1, 4))]
        latin = rng.choice(["", f"({self.pick('en-brands')})", f" {self.pick('en-brands')} "])
        return rng.choice(
            ["和".join(brands), brands[0] + latin + rng.choice(["", " "]).join(nouns)]
        )

    def _english_firm(self, lower: bool) -> str:
        """No list has the user's own company, whose name is often coined, or a surname."""
        rng = self.rng
        first, second, surname = *rng.sample(self.english, 2), self.english_name(2).split()[-1]
        coined = first[:5] + rng.choice([second[-4:], second[:4], *FIRM_ENDINGS])
        name = rng.choice([coined, coined, surname[:5] + second[:4], surname, f"{surname} {first}"])
        return name.lower() if lower else name.title()

    def _chinese_firm(self) -> str:
        name = "".join(self.skewed(self.given[:1500], 2) for _ in range(self.rng.choice([2, 2, 3])))
        return name + self.rng.choice(["", self.skewed(self.words["n"], 4)])

    def chinese_name(self, old: str) -> str:
        rng, surname = self.rng, self.skewed(self.surnames, 2.5)
        if len(old) == 1 or old in lexicon().surnames:
            return surname
        given = self.pick("zh-given-names")
        if rng.random() < 0.5:
            given = "".join(self.skewed(self.given[:2000], 2) for _ in range(rng.choice([1, 2, 2])))
        if len(old) == 2 and old[0] not in lexicon().surnames and len(given) == 2:
            return given
        draw = rng.random()
        if draw > 0.95:
            # Stand-ins such as 张三 and 王五, which the dictionary holds as words.
            at = rng.randrange(len(STAND_INS))
            return rng.choice([STAND_INS[at], self.skewed(self.surnames, 6) + STAND_INS[at][1:]])
        if draw < 0.2 or len(old) > 3:
            return self.pick("zh-other-names") if draw < 0.1 else rng.choice(self.transcribed)
        return rng.choice(self.people) if draw < 0.4 else surname + given

    def _pinyin(self, old: str) -> str:
        if self.rng.random() < 0.4:
            return self.english_name(len(old.split()))
        sounds = [(character(c).readings or ["li4"])[0][:-1] for c in self.chinese_name("张三丰")]
        return f"{sounds[0]}{'/' if '/' in old else ' '}{''.join(sounds[1:3])}".title()

    def english_name(self, words: int) -> str:
        rng, faker = self.rng, self.rng.choice(self.fakers[:2] * 4 + self.fakers)
        first = rng.choice(
            [faker.first_name(), self.pick("en-given-names"), rng.choice(self.first_names).title()]
        )
        last = rng.choice(
            [faker.last_name(), self.pick("en-surnames"), rng.choice(self.last_names).title()]
        )
        first, last = (
            rng.choice(pool).title() if rng.random() < 0.12 else name
            for name, pool in zip((first, last), self.wordlike, strict=True)
        )
        return f"{first} {last}" if words > 1 else rng.choice([first, first, last])

    def _chinese_address(self) -> str:
        rng = self.rng
        n = rng.randint
        street = f"{self.pick('zh-streets')}{n(1, 400)}{rng.choice('号号号弄巷')}"
        estate, village = self.pick("zh-estates"), self.pick("zh-villages")
        block = f"{n(1, 30)}{rng.choice(['栋', '号楼', '幢', '座', '-'])}"
        door = (
            f"{rng.choice(['', f'{n(1, 6)}单元'])}{n(1, 28)}0{n(1, 8)}{rng.choice(['', '', '室'])}"
        )
        forms = street, estate, village, street + estate, street + door, block + door
        return rng.choice([*forms, estate + block + door, f"{village}{n(1, 12)}组", estate + block])

    def _english_address(self) -> str:
        rng = self.rng
        street = rng.choice([self.pick("en-streets"), rng.choice(self.fakers[:2]).street_name()])
        flat = f"{rng.choice(['Apt', 'Apartment', 'Unit', 'Flat', 'Suite'])} {rng.randint(1, 40)}"
        house = f"{rng.randint(1, 10 ** rng.randint(1, 4))} {street}"
        return rng.choice([street, house, house, f"{house} {flat}", f"{flat}, {house}"])

    def _handle(self, secret: bool) -> str:
        rng = self.rng
        words = [rng.choice(self.english if secret else self.first_names) for _ in range(3)]
        stem = rng.choice(["", "", "_", "."]).join(words[: rng.randint(1, 2 + secret)])
        stem = stem.title() if secret and rng.random() < 0.5 else stem
        marks = rng.choice(["", "", "!", "@", "#", "$"] if secret else ["", "_"])
        return stem + (f"{marks}{rng.randint(1, 2030)}" if rng.random() < 0.7 else "")

    def _spoken(self, text: str, chinese: bool) -> str:
        if chinese:
            numerals = NUMERALS.replace("一", self.rng.choice("幺幺一"))
            return re.sub(r"\d", lambda each: numerals[int(each[0])], text)
        words = [self.rng.choice(["oh", "zero"]), *ENGLISH[1:]]
        spaced = re.sub(r"[\s,-]+", " ", re.sub(r"\d", lambda d: f" {words[int(d[0])]} ", text))
        return spaced.strip()

    def _renumbered(self, text: str, tag: str, chinese: bool) -> str:
        """Other digits and letters, now and then spoken where they were written, or the reverse."""
        rng = self.rng
        if tag == "code" and re.search("[A-Za-z.]", text):
            return re.sub("[1-9]", lambda _: str(rng.randint(1, 9)), text)
        if tag in ("", "+", "brand", "place", "code", "name", "spell", "answer", "unknown"):
            return text
        if tag not in ("dob", "ip", "gps"):
            text = re.sub(r"(?<=\d\d)\d|\b[2-9](?=\d\d)", lambda _: str(rng.randint(2, 9)), text)
        if tag in (*CODES, "plate", "vin", "postcode"):
            text = re.sub(r"[A-Z](?![a-z])", lambda _: rng.choice(string.ascii_uppercase), text)
        if rng.random() > 0.25 or tag in ("url", "mac", "ip", "gps", "email", "dob"):
            return text
        if re.search(r"\d{3}", text):
            return self._spoken(text, chinese)
        if chinese:
            digits = str.maketrans(f"{NUMERALS}幺", "01234567891")
            return re.sub(f"[{NUMERALS}幺]{{3,}}", lambda each: each[0].translate(digits), text)
        words = {word: str(n) for n, word in enumerate(ENGLISH)} | {"oh": "0"}
        written = " ".join(words.get(each, each) for each in text.split(" "))
        return re.sub(r"(?<=\d) (?=\d)", rng.choice(["", "", " "]), written)
