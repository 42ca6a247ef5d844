"""Invented lists with known duplicates, each messy in its own way. Each yields (the true entity, a record)."""

import random
from collections.abc import Iterator

from wordfreq import top_n_list

Rows = Iterator[tuple[int, dict[str, str]]]
_WORDS = [word.title() for word in top_n_list("en", 40_000)[4000:] if word.isascii() and word.isalpha() and word[3:]]
_TYPES = [("Street", "St"), ("Avenue", "Ave"), ("Road", "Rd"), ("Boulevard", "Blvd"), ("Drive", "Dr"), ("Place", "Pl")]
_FORMS = [("Inc.", "Incorporated"), ("Ltd", "Limited"), ("LLC", "L.L.C."), ("Corp", "Corporation"), ("GmbH", "GMBH")]
_TRADES = ["Logistics", "Foods", "Engineering", "Capital", "Systems", "Dental", "Manufacturing", "Media", "Services"]
_SITES = ["Child Care Center", "Head Start", "Elementary School", "Day Care", "Academy", "Learning Center", ""]
_AGENCIES = ["Community Services", "Neighborhood House", "Charities of Lakeport", "Youth Centers", "Association"]
_GIVEN = ["Robert", "Maria", "Mario", "James", "Linda", "David", "Susan", "Daniel", "Daniela", "Ana", "José", "Wei"]
_HAN = "华辰泰宏达瑞恒鑫源盛安康明远博创新联众和顺丰隆昌德信诚金海天星光宇航中科东方长城永利佳美嘉"


class _Dice(random.Random):
    def maybe(self, chance: float, text: str, otherwise: str = "") -> str:
        return text if self.random() < chance else otherwise

    def word(self, among: int = len(_WORDS)) -> str:
        return _WORDS[self.randrange(among) * 7919 % len(_WORDS)]

    def digits(self, count: int) -> str:
        return str(self.randrange(2 * 10 ** (count - 1), 10**count))

    def copies(self, *weights: int) -> range:
        return range(self.choices(range(1, len(weights) + 1), weights)[0])

    def slip(self, chance: float, text: str) -> str:
        if self.random() >= chance or len(text) < 4:
            return text
        at = self.randrange(1, len(text) - 1)
        wrong = self.choice("0123456789" if text[at].isdigit() else "aeinrst")
        swapped = text[:at] + text[at + 1] + text[at] + text[at + 2 :]
        return self.choice([text[:at] + text[at + 1 :], text[:at] + wrong + text[at + 1 :], swapped])

    def place(self, streets: int) -> tuple[int, str, str, tuple[str, str]]:
        street = self.maybe(0.2, f"{self.randrange(14, 20) + 10 * self.randrange(9)}th", self.word(streets))
        return self.randrange(1, 9000), self.choice(["North", "South", "East", "West"]), street, self.choice(_TYPES)

    def address(self, place: tuple[int, str, str, tuple[str, str]]) -> str:
        house, direction, street, types = place
        number = self.choices([house, f"{house}-{house % 100 + 4:02}", house + 2], [92, 4, 4])[0]
        way = self.choice([direction, direction[0], direction[0], f"{direction[0]}.", ""])
        line = f"{number} {way} {self.slip(0.06, street)} {self.choice([*types, f'{types[1]}.', ''])}"
        return " ".join(line.split()) + self.maybe(0.06, f", Suite {house % 7 + 1}00")

    def phone(self, number: str) -> str:
        area, a, b = number[:3], number[3:6], self.slip(0.04, number[6:])
        return self.choice([f"({area}) {a}-{b}", f"{area}-{a}-{b}", f"+1 {area} {a} {b}", a + b])


def sites(size: int, seed: int, repeats: bool = True) -> Rows:
    """One town's child-care sites from several sources. Agencies run many, and some share a building or a phone."""
    dice = _Dice(seed)
    agencies = [(f"{dice.word()} {dice.choice(_AGENCIES)}", "773" + dice.digits(7)) for _ in range(size // 25 + 1)]
    place = dice.place(150)
    for entity in range(size):
        place = place if dice.random() < 0.04 else dice.place(150)
        agency, switchboard = agencies[int(len(agencies) * dice.random() ** 2)] if dice.random() < 0.55 else ("", "")
        own = f"{dice.maybe(0.15, 'St. ')}{dice.word(2500)} {dice.maybe(0.4, dice.word(400))}".strip()
        sort, phone, director = dice.choice(_SITES), "773" + dice.digits(7), f"{dice.choice(_GIVEN)} {dice.word()}"
        for _ in dice.copies(35, 18, 12, 10, 7, 6, 4, 3, 2, 1, 1, 1) if repeats else range(1):
            source = dice.randrange(6)
            initials = "".join(word[0] for word in agency.split())
            styles = [f"{agency} - {own} {sort}", f"{own} {sort}", own, f"{agency} {own}".upper()[:40]]
            styles += [f"{own} / {initials}", f"{own} {dice.choice(_SITES)}"]
            name = dice.maybe(0.07, agency or f"{dice.word()} {sort}", styles[source])
            yield entity, {
                "Source": f"list_{source}.csv",
                "Site name": dice.slip(0.06, name.strip(" -/")),
                "Address": dice.maybe(0.98, dice.address(place)),
                "Zip": f"606{place[0] // 200:02}" * (source > 1),
                "Phone": dice.maybe(0.9, dice.phone(dice.maybe(0.15, switchboard) or phone)),
                "Program Name": ["Child Care", "Head Start", "Pre-K"][source % 3] * (source < 4),
                "Agency": agency * (source in (2, 3)),
                "Director": director * (source == 4),
                "Website": f"www.{agency.split()[0].lower()}.org" if agency and source == 5 else "",
            }  # fmt: skip


def companies(size: int, seed: int, repeats: bool = True) -> Rows:
    """A CRM's accounts, with sister companies on one domain, branches of one name, and tenants of one building."""
    dice = _Dice(seed)
    brand, trades, place, city = "", [], dice.place(900), ""
    for entity in range(size):
        kin = dice.choices(["none", "sister", "branch", "tenant"], [80, 7, 7, 6])[0] if trades[1:] else "none"
        if kin in ("none", "tenant"):
            brand = f"{dice.word()} {dice.maybe(0.5, dice.word(600))}".strip()
            trades, forms = dice.sample(_TRADES, len(_TRADES)), dice.choice(_FORMS)
        if kin == "sister":
            trades.pop()
        if kin in ("none", "branch") or (kin == "sister" and dice.random() < 0.5):
            place, city, postcode = dice.place(900), dice.word(60), dice.digits(5)
        phone, domain = dice.digits(10), f"{brand.replace(' ', '').lower()}.com"
        for _ in dice.copies(60, 25, 10, 5) if repeats else range(1):
            name = f"{dice.slip(0.1, brand)} {dice.maybe(0.88, trades[-1])} {dice.choice([*forms, ''])}"
            yield entity, {
                "company": dice.maybe(0.2, name.upper(), name).strip(),
                "street": dice.maybe(0.85, dice.maybe(0.05, f"PO Box {dice.digits(3)}", dice.address(place))),
                "city": dice.maybe(0.9, dice.slip(0.05, city)),
                "postcode": dice.maybe(0.7, postcode),
                "phone": dice.maybe(0.65, dice.phone(dice.maybe(0.12, dice.digits(10), phone))),
                "website": dice.maybe(0.55, dice.choice([domain, f"https://www.{domain}/", f"{domain}/about"])),
            }  # fmt: skip


def names_and_addresses(size: int, seed: int, repeats: bool = True) -> Rows:
    """Two columns under headings that say nothing, the second with the whole address."""
    for entity, row in companies(size, seed + 1, repeats):
        parts = [row["street"], row["city"], row["postcode"]]
        yield entity, {"a": row["company"], "b": (", " if len(row["company"]) % 2 else " ").join(filter(None, parts))}


def chinese_companies(size: int, seed: int, repeats: bool = True) -> Rows:
    """Registered and spoken names, with sisters in other towns and numbered plants."""
    dice = _Dice(seed)
    towns, brand = ["北京", "上海", "深圳", "苏州", "成都", "常州", "温州", "洛阳"], "华辰"
    for entity in range(size):
        brand = dice.maybe(0.1, brand, "".join(dice.sample(_HAN, dice.choice([2, 2, 3, 4]))))
        town, trade = dice.choice(towns), dice.choice(["科技", "物流", "机械制造", "食品", "纺织", "包装材料", "电子"])
        plant, phone = dice.maybe(0.06, f"{dice.choice('一二三')}厂"), dice.digits(8)
        road = f"{''.join(dice.sample(_HAN[:20], 2))}{dice.choice(['路', '大道', '街'])}{dice.randrange(1, 900)}号"
        district = f"{dice.choice(['高新', '朝阳', '滨江', '新城'])}区"
        for _ in dice.copies(55, 25, 12, 8) if repeats else range(1):
            spelt = dice.maybe(0.05, brand[:-1] + dice.choice(_HAN), brand)
            names = [f"{town}{spelt}{trade}有限公司", f"{town}市{spelt}{trade}有限责任公司", f"{spelt}{trade}"]
            names += [f"{spelt}{trade}（{town}）有限公司", f"{town}{spelt}", f"{spelt}公司"]
            address = f"{dice.maybe(0.7, f'{town}市')}{dice.maybe(0.7, district)}{road}{dice.maybe(0.2, '创业大厦5楼')}"
            yield entity, {
                "客户名称": dice.choices(names, [40, 15, 20, 10, 8, 7])[0] + plant,
                "地址": dice.maybe(0.88, address),
                "联系电话": dice.maybe(0.7, dice.choice([f"021-{phone}", f"+86 21 {phone}", phone, dice.digits(8)])),
                "行业": dice.maybe(0.5, trade),
            }  # fmt: skip


def households(size: int, seed: int, repeats: bool = True) -> Rows:
    """Contacts, a third of whom live with the one before and share a family name, an address and a phone."""
    dice = _Dice(seed)
    unused: list[str] = []
    for entity in range(size):
        if not unused or dice.random() > 0.35:
            unused, family, place = dice.sample(_GIVEN, 6), dice.word(3000), dice.place(900)
            phone, city = dice.digits(10), dice.word(60)
        given = unused.pop()
        email = f"{given}.{family}{dice.digits(2)}@gmail.com".lower()
        for _ in dice.copies(65, 25, 10) if repeats else range(1):
            first, last = dice.maybe(0.08, f"{given[0]}.", dice.slip(0.06, given)), dice.slip(0.08, family)
            yield entity, {
                "name": dice.choice([f"{first} {last}", f"{last}, {first}", f"Dr {first} {last}".upper()]),
                "email": dice.maybe(0.5, email),
                "phone": dice.maybe(0.7, dice.phone(phone)),
                "address": dice.maybe(0.85, dice.address(place)),
                "city": dice.maybe(0.9, city),
            }  # fmt: skip


LISTS = (sites, companies, names_and_addresses, chinese_companies, households)
