"""What the questions are about, and their answers, worked out from the files alone."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path

import networkx as nx
from dateutil.relativedelta import relativedelta
from defusedxml import ElementTree

from benchmarks.enterprise.estate import FAULTS, Estate
from benchmarks.generate import HAN, Record

MOST_IN_A_LIST = 15


@dataclass(frozen=True)
class Fact:
    blanks: dict[str, object]  # for the wording
    expect: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    figure: int | None = None  # that a finding must state


def rows(path: Path) -> list[Record]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def by(records: Iterable[Record], column: str) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for each in records:
        groups[each[column]].append(each)
    groups.pop("", None)
    return groups


def sole(records: Iterable[Record], column: str) -> dict[str, Record]:
    return {key: group[0] for key, group in by(records, column).items() if len(group) == 1}


class Facts:
    """Each public method gives the facts of one shape of question."""

    def __init__(self, exports: Path, estate: Estate, chance: random.Random) -> None:
        self._chance, self._today = chance, datetime.now(UTC).date()
        self._files = {f"{x.parent.name}/{x.stem}": rows(x) for x in exports.glob("*/*.csv")}
        self._tables, self._incidents = estate.tables, estate.tables["incident"]
        self._cis, self._users = sole(estate.tables["cmdb_ci"], "name"), sole(estate.tables["sys_user"], "name")
        self._needs = nx.DiGraph((each["parent"], each["child"]) for each in estate.tables["cmdb_rel_ci"])
        self._deals = self._files["unknown-crm/sales_pipeline"]
        self._demo = [
            {each.tag: each.get("display_value") or each.text or "" for each in incident}
            for incident in ElementTree.parse(exports / "servicenow/incident.xml").getroot().findall("incident")
        ]

    def host_address(self) -> Iterator[Fact]:
        return (Fact({"host": name}, [x["ip_address"]]) for name, x in self._cis.items() if x["ip_address"])

    def address_host(self) -> Iterator[Fact]:
        return (Fact({"address": x["ip_address"]}, [name]) for name, x in self._cis.items() if x["ip_address"])

    def ticket_assignee(self) -> Iterator[Fact]:
        return (Fact({"ticket": each["number"]}, [each["assigned_to"]]) for each in self._incidents)

    def asset_holder(self) -> Iterator[Fact]:
        tagged = sole(self._files["servicenow/cmdb_ci"], "tag").items()
        return (Fact({"tag": tag}, [each["assigned_to"]]) for tag, each in tagged if each["assigned_to"])

    def deal_agent(self) -> Iterator[Fact]:
        return (Fact({"deal": each["opportunity_id"]}, [each["sales_agent"]]) for each in self._deals)

    def misspelt_contact(self) -> Iterator[Fact]:
        people = [x | {"name": f"{x['firstname']} {x['lastname']}"} for x in self._files["hubspot/contacts"]]
        known = sole(people, "name").items()
        return (Fact({"person": self._slip(name)}, [each["email"]]) for name, each in known if each["email"])

    def misspelt_account(self) -> Iterator[Fact]:
        accounts = (each for each in self._files["unknown-crm/accounts"] if len(each["account"]) > 6)
        return (Fact({"company": self._slip(each["account"])}, [each["sector"]]) for each in accounts)

    def misspelt_customer(self) -> Iterator[Fact]:
        return (Fact({"company": self._slip(_short(x["name"]))}, [x["phone"]]) for x in self._tables["core_company"])

    def short_name(self) -> Iterator[Fact]:
        return (Fact({"company": _short(x["name"]).lower()}, [x["phone"]]) for x in self._tables["core_company"])

    def company_by_domain(self) -> Iterator[Fact]:
        companies = sole(self._files["hubspot/companies"], "domain").items()
        return (
            Fact({"company": domain}, [x["numberofemployees"]]) for domain, x in companies if x["numberofemployees"]
        )

    def customers_hit(self) -> Iterator[Fact]:
        everyone = {each["name"] for each in self._tables["core_company"]}
        for name in (x for x in self._needs if x.startswith(("db-", "host-"))):
            if hit := {self._cis[each]["company"] for each in nx.ancestors(self._needs, name)} - {""}:
                yield Fact({"host": name}, sorted(hit), sorted(everyone - hit))

    def services_hit(self) -> Iterator[Fact]:
        for name in (x for x in self._needs if x.startswith("host-")):
            if hit := [each for each in nx.ancestors(self._needs, name) if self._cis[each]["company"]]:
                yield Fact({"host": name}, sorted(hit))

    def databases_needed(self) -> Iterator[Fact]:
        for name in (x for x in self._needs if self._cis[x]["company"]):
            yield Fact({"service": name}, sorted(x for x in nx.descendants(self._needs, name) if x.startswith("db-")))

    def assignee_manager(self) -> Iterator[Fact]:
        return (Fact({"ticket": x["number"]}, [self._users[x["assigned_to"]]["manager"]]) for x in self._incidents)

    def assignee_manager_email(self) -> Iterator[Fact]:
        for each in self._incidents:
            yield Fact({"ticket": each["number"]}, [self._users[self._users[each["assigned_to"]]["manager"]]["email"]])

    def affected_support(self) -> Iterator[Fact]:
        return (Fact({"ticket": x["number"]}, [self._cis[x["cmdb_ci"]]["support_group"]]) for x in self._incidents)

    def deal_agent_manager(self) -> Iterator[Fact]:
        teams = sole(self._files["unknown-crm/sales_teams"], "sales_agent")
        return (Fact({"deal": x["opportunity_id"]}, [teams[x["sales_agent"]]["manager"]]) for x in self._deals)

    def tickets_last_quarter(self) -> Iterator[Fact]:
        end = date(self._today.year, self._today.month - (self._today.month - 1) % 3, 1)
        return self._tickets_that(lambda x: str(end - relativedelta(months=3)) <= x["opened_at"] < str(end))

    def tickets_last_years_q4(self) -> Iterator[Fact]:
        return self._tickets_that(lambda x: f"{self._today.year - 1}-10" <= x["opened_at"] < str(self._today.year))

    def tickets_last_90_days(self) -> Iterator[Fact]:
        return self._tickets_that(lambda x: x["opened_at"] >= str(self._today - relativedelta(days=90)))

    def latest_ticket(self) -> Iterator[Fact]:
        for company, tickets in by(self._incidents, "company").items():
            *older, last = sorted(tickets, key=lambda each: each["opened_at"])
            yield Fact({"company": company}, [last["number"]], [each["number"] for each in older])

    def deals_won_in_a_month(self) -> Iterator[Fact]:
        won = Counter((x["sales_agent"], x["close_date"][:7]) for x in self._deals if x["deal_stage"] == "Won")
        return (Fact({"person": who, "month": date.fromisoformat(f"{x}-01")}, figure=n) for (who, x), n in won.items())

    def open_p1s(self) -> Iterator[Fact]:
        return self._tickets_that(lambda each: each["priority"].startswith("1") and not each["resolved_at"])

    def demo_open_p1s(self) -> Iterator[Fact]:
        urgent = (x for x in self._demo if x["priority"] == "1" and x["state"] in ("1", "2", "3"))
        return (Fact({"company": name}, figure=len(tickets)) for name, tickets in by(urgent, "company").items())

    def open_tickets_of_a_person(self) -> Iterator[Fact]:
        waiting = by((each for each in self._incidents if not each["resolved_at"]), "assigned_to")
        return (Fact({"person": name}, figure=len(tickets)) for name, tickets in waiting.items())

    def deals_lost(self) -> Iterator[Fact]:
        lost = by((each for each in self._deals if each["deal_stage"] == "Lost"), "account")
        return (Fact({"company": name}, figure=len(deals)) for name, deals in lost.items())

    def deals_over(self) -> Iterator[Fact]:
        large = by((each for each in self._deals if float(each["close_value"] or 0) > 5000), "sales_agent")
        return (Fact({"person": name}, figure=len(deals)) for name, deals in large.items())

    def value_won(self) -> Iterator[Fact]:
        for name, deals in by((each for each in self._deals if each["deal_stage"] == "Won"), "account").items():
            yield Fact({"company": name}, figure=round(sum(float(each["close_value"]) for each in deals)))

    def computers_by_maker(self) -> Iterator[Fact]:
        computers = (each for each in self._files["servicenow/cmdb_ci"] if each["class"] == "Computer")
        return (Fact({"maker": name}, figure=len(some)) for name, some in by(computers, "manufacturer").items())

    def then_its_phone(self) -> Iterator[Fact]:
        return (Fact({"company": each["name"]}, [each["phone"]]) for each in self._tables["core_company"])

    def then_another_company(self) -> Iterator[Fact]:
        for fact in self.open_p1s():
            other = self._chance.choice(
                [x for x in self._tables["core_company"] if x["name"] != fact.blanks["company"]]
            )
            yield Fact(fact.blanks | {"other": other["name"]}, fact.expect, fact.wrong)

    def then_another_host(self) -> Iterator[Fact]:
        return (Fact(x.blanks | {"other": "app-ams-001"}, x.expect, x.wrong) for x in self.customers_hit())

    def then_only_p1s(self) -> Iterator[Fact]:
        return self.open_p1s()

    def then_another_period(self) -> Iterator[Fact]:
        return self.tickets_last_years_q4()

    def then_the_assignee(self) -> Iterator[Fact]:
        return self.ticket_assignee()

    def fix_of_a_ticket(self) -> Iterator[Fact]:
        fixes = {fault[1]: fault[3] for fault in FAULTS}
        waiting = (each for each in self._incidents if not each["resolved_at"])
        return (Fact({"ticket": each["number"]}, [fixes[each["short_description"]]]) for each in waiting)

    def fix_of_a_symptom(self) -> Iterator[Fact]:
        return (Fact({"fault": fault[1], "故障": fault[2]}, [fault[3]]) for fault in FAULTS)

    def fix_of_what_was_said(self) -> Iterator[Fact]:
        return self.fix_of_a_symptom()

    def unknown_company(self) -> Iterator[Fact]:
        names = (
            "Quorvane Mills",
            "Zentrip Holdings",
            "Bluefjord Shipping",
            "Ostrava Glassworks",
            "蓝鲸重工",
            "锦程纺织",
        )
        return (Fact({"company": each}) for each in names)

    def unknown_host(self) -> Iterator[Fact]:
        return (Fact({"host": f"db-ams-{n}"}) for n in range(500, 600))

    def small_talk(self) -> Iterator[Fact]:
        yield Fact({})

    def _tickets_that(self, test: Callable[[Record], bool]) -> Iterator[Fact]:
        for company, tickets in by(self._incidents, "company").items():
            right = [each["number"] for each in tickets if test(each)]
            if 0 < len(right) <= MOST_IN_A_LIST:
                yield Fact({"company": company}, right, [each["number"] for each in tickets if not test(each)])

    def _slip(self, name: str) -> str:
        """A letter that is left out, doubled, swapped or mistyped; or a wrong character."""
        if not name.isascii() and name[0] > "\u2e80":
            return name[0] + self._chance.choice(HAN.replace(name[1], "")) + name[2:]
        places = [x for x in range(1, len(name) - 1) if name[x : x + 2].isalpha() and name[x : x + 2].islower()]
        at = self._chance.choice([x for x in places if name[x] != name[x + 1]] or [1])
        middles = (
            name[at + 1],
            name[at] * 2 + name[at + 1],
            name[at + 1] + name[at],
            "ie"[name[at] == "i"] + name[at + 1],
        )
        return name[:at] + self._chance.choice(middles) + name[at + 2 :]


def _short(name: str) -> str:
    return name.rpartition(" ")[0] or name[2:].removesuffix("有限公司")
