"""Writes an invented company's Salesforce and ServiceNow exports: `python -m benchmarks.generate FOLDER`.

They have job titles, `&` in names, US dates and amounts, Chinese names, and a few accounts and hosts that are hubs.
"""

import argparse
import csv
import random
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

Record = dict[str, str]

SHARES = {"Account": 0.1, "Contact": 0.3, "Opportunity": 0.15, "Case": 0.2, "cmdb_ci": 0.15, "incident": 0.1}
ONSETS = "Al Bar Bel Cal Cor Dal Dun El Fair Gar Hal Hol Kel Lan Mar Mel Nor Oak Pen Ral Red Sel Stan Thor Val Wes"
MIDDLES = ("", "", "", "a", "en", "er", "i", "ing", "o")
ENDINGS = "bury by dale don field ford gate ham land ley low mont more ridge son stead ton well wick wood worth"
FIRST = (
    "Ana Ben Carla David Elena Farid Grace Hugo Ines James Karen Luis Maya Nina Omar Priya Quinn Rosa Sam Tara Uma "
    "Victor Wendy Xavier Yara Zoe Mark Will Bill Grant Rose June José Zoë Sean Mei Arjun Fatima Olga Kenji"
)
TRADES = {
    "Freight": "Transportation",
    "Foods": "Food & Beverage",
    "Health": "Healthcare",
    "Capital": "Finance",
    "Systems": "Technology",
    "Energy": "Utilities",
    "Steel": "Manufacturing",
    "Media": "Entertainment",
}
TITLES = (
    "CFO,Chief Financial Officer;CEO,Chief Executive Officer;CTO,Chief Technology Officer;COO;VP of Sales;"
    "Head of Procurement;IT Director;Plant Manager;General Counsel;Buyer;Data Analyst;Office Manager"
)
CITIES = "Austin Boston Chicago Denver Fresno Houston Memphis Omaha Phoenix Portland Raleigh Seattle Tampa Tulsa"
STAGES = ("Prospecting", "Qualification", "Needs Analysis", "Proposal/Price Quote", "Closed Won", "Closed Lost")
DEALS = ("Renewal", "Expansion", "Pilot", "Support Plan", "Fleet Upgrade", "Training", "Sensor Rollout", "Migration")
THINGS = (
    "compressor,invoice,gateway,sensor,dashboard,firmware,printer,VPN,mailbox,backup,login page,shipment,"
    "report,scanner,conveyor,licence,payment,database,certificate,badge reader"
)
FAULTS = (
    "fails on start,is very slow,shows the wrong total,times out at night,was sent twice,is missing,overheats,"
    "rejects valid input,drops its connection,stopped after the update,makes a grinding noise,has expired"
)
CLASSES = {"app": "Linux Server", "db": "Database", "web": "Web Server", "win": "Windows Server", "sw": "IP Switch"}
HAN = "华瑞恒泰安达盛宏远新海天创联科信博通金鑫永康德利丰正明光中东方兴隆嘉美佳顺"
HAN_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高"


class Company:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self._taken: set[str] = set()

    def exports(self, size: int, hub: int = 0) -> dict[str, list[Record]]:
        """The first account has `hub` further cases, which count towards the size."""
        numbers = {name: range(round((size - hub) * share)) for name, share in SHARES.items()}
        accounts = [self.account(n) for n in numbers["Account"]]
        contacts = [self.contact(n, self.skewed(accounts)) for n in numbers["Contact"]]
        hosts = [self.host(n) for n in numbers["cmdb_ci"]]
        staff = [self.person() for _ in range(20)]
        return {
            "Account": accounts,
            "Contact": contacts,
            "Opportunity": [self.deal(n, self.skewed(accounts)) for n in numbers["Opportunity"]],
            "Case": [self.case(n, self.random.choice(contacts)) for n in numbers["Case"]]
            + [self.case(size + n, {"AccountId": accounts[0]["Id"], "Id": ""}) for n in range(hub)],
            "cmdb_ci": hosts,
            "cmdb_rel_ci": [self.dependency(host, hosts[:n]) for n, host in enumerate(hosts) if n],
            "incident": [self.incident(n, self.skewed(hosts), staff) for n in numbers["incident"]],
        }

    def account(self, n: int) -> Record:
        trade = self.pick(TRADES)
        shapes = (
            lambda: f"{self.surname()} & {self.surname()}",
            lambda: f"{self.surname()} & Sons, Inc.",
            lambda: f"{self.surname()} {trade}",
            lambda: f"{self.surname()} {trade} {self.pick(['LLC', 'Ltd', 'Corp.'])}",
            lambda: f"{self.pick(['上海', '深圳', '杭州'])}{self.han(3)}{self.pick(['科技', '物流', '机械'])}有限公司",
        )
        return self.salesforce("001", n) | {
            "Name": self.unique(self.pick(shapes)),
            "Type": self.pick(["Customer", "Prospect", "Partner"]),
            "Industry": TRADES[trade],
            "BillingCity": self.pick(CITIES.split()),
            "Phone": self.phone(),
            "AnnualRevenue": f"{self.random.randrange(100, 90_000) * 1000:,}",
            "NumberOfEmployees": str(self.random.randrange(5, 9000)),
        }

    def contact(self, n: int, account: Record) -> Record:
        chinese = not account["Name"].isascii()
        first, last = (self.han(2), self.pick(HAN_SURNAMES)) if chinese else self.person().split()
        mailbox = f"user{n}" if chinese or not first.isascii() else f"{first}.{last}{n % 97}".lower()
        return self.salesforce("003", n) | {
            "AccountId": account["Id"],
            "FirstName": first,
            "LastName": last,
            "Title": self.pick(self.pick(TITLES.split(";")).split(",")),
            "Email": f"{mailbox}@c{int(account['Id'][7:])}.example.com",
            "Phone": self.phone(),
        }

    def deal(self, n: int, account: Record) -> Record:
        return self.salesforce("006", n) | {
            "AccountId": account["Id"],
            "Name": self.unique(lambda: f"{account['Name']} - {self.pick(DEALS)} {self.random.randrange(10, 900)}"),
            "StageName": self.pick(STAGES),
            "Amount": f"{self.random.randrange(2, 900) * 500:,}.00",
            "CloseDate": _us_date(self.moment()),
        }

    def case(self, n: int, contact: Record) -> Record:
        return self.salesforce("500", n) | {
            "CaseNumber": f"{n + 1000:08}",
            "AccountId": contact["AccountId"],
            "ContactId": contact["Id"],
            "Subject": self.fault(),
            "Description": f"Seen at the {self.pick(CITIES.split())} site. {self.fault()}.",
            "Status": self.pick(["New", "Working", "Escalated", "Closed", "Closed", "Closed"]),
            "Priority": self.pick(["High", "Medium", "Low"]),
        }

    def host(self, n: int) -> Record:
        role = self.pick(CLASSES)
        return {
            "sys_id": f"{self.random.getrandbits(128):032x}",
            "name": f"{role}-{self.pick(['ams', 'nyc', 'sha'])}-{n:02}",
            "sys_class_name": CLASSES[role],
            "ip_address": f"10.{n >> 16}.{n >> 8 & 255}.{n & 255}",
            "operational_status": self.pick(["Operational"] * 9 + ["Non-Operational"]),
            "location": self.pick(CITIES.split()),
            "sys_created_on": f"{self.moment():%Y-%m-%d %H:%M:%S}",
        }

    def dependency(self, host: Record, earlier: list[Record]) -> Record:
        return {"parent": host["sys_id"], "type": "Depends on::Used by", "child": self.skewed(earlier)["sys_id"]}

    def incident(self, n: int, host: Record, staff: list[str]) -> Record:
        return {
            "number": f"INC{n + 10_000:07}",
            "opened_at": f"{self.moment():%Y-%m-%d %H:%M:%S}",
            "short_description": self.fault(),
            "cmdb_ci": host["name"],
            "priority": self.pick(["1 - Critical", "2 - High", "3 - Moderate", "4 - Low"]),
            "state": self.pick(["New", "In Progress", "Resolved", "Closed", "Closed"]),
            "assigned_to": self.pick(staff),
        }

    def salesforce(self, prefix: str, n: int) -> Record:
        at = self.moment()
        clock = f"{at.hour % 12 or 12}:{at:%M} {'AM' if at.hour < 12 else 'PM'}"
        return {"Id": f"{prefix}Xy00{n:08}", "OwnerId": "005Xy0000000001", "CreatedDate": f"{_us_date(at)} {clock}"}

    def skewed(self, records: list[Record]) -> Record:
        """The first of N records gets about one in √N."""
        return records[int(len(records) * self.random.random() ** 2)]

    def unique(self, make: Callable[[], str]) -> str:
        """A shape that is nearly used up gets a further surname."""
        name = next((each for _ in range(50) if (each := make()) not in self._taken), "")
        while not name or name in self._taken:
            name = f"{self.surname()} {make()}"
        self._taken.add(name)
        return name

    def pick(self, choices: Iterable):
        return self.random.choice(list(choices))

    def surname(self) -> str:
        return self.pick(ONSETS.split()) + self.pick(MIDDLES) + self.pick(ENDINGS.split())

    def person(self) -> str:
        return f"{self.pick(FIRST.split())} {self.surname()}"

    def han(self, length: int) -> str:
        return "".join(self.random.choices(HAN, k=length))

    def phone(self) -> str:
        return f"({self.random.randrange(200, 999)}) 555-{self.random.randrange(10_000):04}"

    def fault(self) -> str:
        thing = self.pick(THINGS.split(","))
        return f"{thing[0].upper()}{thing[1:]} {self.pick(FAULTS.split(','))}"

    def moment(self) -> datetime:
        return datetime(2023, 1, 1, tzinfo=UTC) + timedelta(minutes=self.random.randrange(3 * 365 * 1440))


def _us_date(moment: datetime) -> str:
    return f"{moment.month}/{moment.day}/{moment.year}"


def generate(folder: Path, size: int, seed: int, hub: int = 0) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in Company(seed).exports(size, hub).items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(records[0]))
            writer.writeheader()
            writer.writerows(records)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--size", type=int, default=3000, help="how many records in all")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--hub", type=int, default=0, help="how many of them are cases of the first account")
    generate(**vars(options.parse_args()))
