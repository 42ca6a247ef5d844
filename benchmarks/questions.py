"""Makes one-hop questions, with their answers, from the rows of a Salesforce export."""

import csv
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Record = dict[str, str]

WORDINGS = {
    "holder of a title": ("Who is the {title} at {0}?", "who's {0}'s {title}", "{0}的{title}是谁？"),
    "employer by email": ("Where does {0} work?", "Which company is {0} with?", "{0}在哪家公司工作？"),
    "employer by name": ("Where does {0} work?", "Who employs {0}?", "{0}在哪家公司？"),
    "email of a person": ("What is {0}'s email?", "email address for {0}", "{0}的邮箱是什么？"),
    "phone of a person": ("What is {0}'s phone number?", "How do I call {0}?", "{0}的电话是多少？"),
    "people of an account": ("Who works at {0}?", "Who are our contacts at {0}?", "{0}有哪些联系人？"),
    "industry of an account": ("What industry is {0} in?", "What business is {0} in?", "{0}是什么行业？"),
    "city of an account": ("Where is {0} based?", "In which city is {0}?", "{0}在哪个城市？"),
    "stage of a deal": ("What stage is {0} at?", 'How far along is the deal "{0}"?', "{0}处于什么阶段？"),
    "amount of a deal": ("How much is {0} worth?", "What is the amount of {0}?", "{0}的金额是多少？"),
    "account of a deal": ("Which account is {0} with?", "Who is the customer for {0}?", "{0}是哪个客户的？"),
    "status of a case": ("What is the status of case {0}?", "Is {0} still open?", "工单{0}是什么状态？"),
    "account of a case": ("Which customer is case {0} about?", "Who raised {0}?", "工单{0}是哪个客户的？"),
}
SHORT_TITLES = {"Chief Financial Officer": "CFO", "Chief Executive Officer": "CEO", "Chief Technology Officer": "CTO"}


@dataclass(frozen=True)
class Question:
    kind: str
    text: str
    answers: list[tuple[str, ...]]  # it is answered if one line of the context holds all parts of any of these

    def answered_by(self, context: str) -> bool:
        lines = [" ".join(line.split()) for line in context.partition("## Unsure")[0].splitlines()]
        return any(all(" ".join(part.split()) in line for part in parts) for parts in self.answers for line in lines)


def one_hop_questions(folder: Path, count: int, seed: int) -> list[Question]:
    """Records that share a name share a question, and the answer of any of them will do."""
    answers: dict[tuple[str, str, str], list[tuple[str, ...]]] = defaultdict(list)
    for kind, subject, title, parts in _facts(folder):
        if subject and all(parts):
            answers[kind, subject, title].append(parts)
    questions = [
        Question(kind, wording.format(subject, title=title), found)
        for (kind, subject, title), found in answers.items()
        for wording in WORDINGS[kind]
    ]
    return random.Random(seed).sample(questions, min(count, len(questions)))


def _facts(folder: Path) -> Iterator[tuple[str, str, str, tuple[str, ...]]]:
    accounts = {row["Id"]: row for row in _rows(folder / "Account.csv")}
    names = defaultdict(str, {id_: row["Name"] for id_, row in accounts.items()})
    for row in accounts.values():
        yield "industry of an account", row["Name"], "", (row["Name"], row["Industry"])
        yield "city of an account", row["Name"], "", (row["Name"], row["BillingCity"])
    for row in _rows(folder / "Contact.csv"):
        person, employer, title = _person(row), names[row["AccountId"]], row["Title"]
        yield "holder of a title", employer, SHORT_TITLES.get(title, title), (person, title, employer)
        yield "people of an account", employer, "", (person, f"at {employer}")
        yield "employer by email", row["Email"], "", (person, employer and f"works at {employer}")
        yield "employer by name", person, "", (person, employer and f"works at {employer}")
        yield "email of a person", person, "", (person, row["Email"])
        yield "phone of a person", person, "", (person, row["Phone"])
    for row in _rows(folder / "Opportunity.csv"):
        deal, account = row["Name"], names[row["AccountId"]]
        yield "stage of a deal", deal, "", (deal, row["StageName"])
        yield "amount of a deal", deal, "", (deal, row["Amount"].replace(",", "").partition(".")[0])
        yield "account of a deal", deal, "", (deal, account and f"with {account}")
    for row in _rows(folder / "Case.csv"):
        number, account = row["CaseNumber"], names[row["AccountId"]]
        yield "status of a case", number, "", (number, row["Status"])
        yield "account of a case", number, "", (number, account and f"about {account}")


def _person(row: Record) -> str:
    first, last = row["FirstName"], row["LastName"]
    return last + first if "\u4e00" <= last[:1] <= "\u9fff" else f"{first} {last}".strip()


def _rows(path: Path) -> list[Record]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [defaultdict(str, {k: v.strip() for k, v in row.items()}) for row in csv.DictReader(file)]
