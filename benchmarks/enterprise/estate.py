"""An invented ServiceNow instance: customers' services run on applications, which need databases and hosts."""

import csv
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.generate import CITIES, Company, Record

# What went wrong, as two tickets and a Chinese speaker would put it, and what put it right.
FAULTS = (
    (
        "Replication lag keeps growing",
        "Replica is falling behind, replication lag",
        "主从复制延迟越来越大",
        "Rebuilt the replica from a fresh snapshot",
    ),
    (
        "TLS certificate has expired",
        "Browser warns of an expired certificate",
        "证书过期了",
        "Renewed the certificate and reloaded the proxy",
    ),
    (
        "Disk is full on the log volume",
        "No disk space left for logs",
        "日志磁盘满了",
        "Rotated the logs and set a seven-day limit",
    ),
    (
        "Connection pool is exhausted",
        "No free connections in the pool",
        "连接池耗尽",
        "Raised the pool size and killed idle sessions",
    ),
    (
        "Nightly backup fails with a timeout",
        "Backup job timed out overnight",
        "夜间备份超时失败",
        "Moved the backup window to 03:00",
    ),
    (
        "Memory leak after the last release",
        "Process leaks memory since the release",
        "发布之后内存泄漏",
        "Rolled back to the previous build",
    ),
    (
        "Users cannot log in through SSO",
        "SSO login is rejected for all users",
        "用户无法单点登录",
        "Corrected the clock drift on the identity provider",
    ),
    (
        "Outgoing mail is stuck in the queue",
        "Mail queue is stuck, nothing is sent",
        "邮件卡在队列里发不出去",
        "Unblocked port 587 on the firewall",
    ),
    (
        "DNS lookups fail intermittently",
        "Intermittent DNS resolution failures",
        "域名解析间歇性失败",
        "Removed the dead resolver from the list",
    ),
    (
        "Invoices are generated twice",
        "Duplicate invoices were generated",
        "发票重复生成",
        "Made the billing job idempotent",
    ),
)
PRODUCTS = ("Billing", "Checkout", "Payroll", "Tracking", "Portal", "Telemetry", "Archive", "Dispatch")
TIERS = {"host": ("Linux Server", 2400), "db": ("Database", 300), "app": ("Application", 240)}


@dataclass
class Estate:
    tables: dict[str, list[Record]] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, records in self.tables.items():
            with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list(records[0]))
                writer.writeheader()
                writer.writerows(records)


def invent(seed: int) -> Estate:
    company = Company(seed)
    customers = [_customer(company, n) for n in range(60)]
    bosses = [_user(company, n, "") for n in range(8)]
    staff = [_user(company, 8 + n, company.pick(bosses)["name"]) for n in range(40)]
    tiers = {role: [_ci(company, role, n, kind) for n in range(count)] for role, (kind, count) in TIERS.items()}
    services = [
        _ci(company, "", n, "Business Service")
        | {"name": company.unique(lambda: f"{company.surname()} {company.pick(PRODUCTS)}")}
        | {"company": company.pick(customers)["name"], "ip_address": ""}
        for n in range(120)
    ]
    needs = [(x, "Runs on::Runs", company.pick(tiers["host"][:150])) for x in tiers["db"]]
    needs += [(x, "Depends on::Used by", y) for x in tiers["app"] for y in company.random.sample(tiers["db"], 2)]
    needs += [(x, "Depends on::Used by", y) for x in services for y in company.random.sample(tiers["app"], 2)]
    incidents = [_incident(company, n, company.pick(services + tiers["db"]), customers, staff) for n in range(1500)]
    return Estate(
        {
            "core_company": customers,
            "sys_user": bosses + staff,
            "cmdb_ci": [*(each for tier in tiers.values() for each in tier), *services],
            "cmdb_rel_ci": [{"parent": x["name"], "type": how, "child": y["name"]} for x, how, y in needs],
            "incident": incidents,
        }
    )


def _id(company: Company) -> Record:
    return {"sys_id": f"{company.random.getrandbits(128):032x}", "sys_created_on": "2021-01-04 09:00:00"}


def _customer(company: Company, n: int) -> Record:
    chinese = (
        f"{company.pick(['上海', '深圳', '杭州'])}{company.han(3)}{company.pick(['科技', '物流', '机械'])}有限公司"
    )
    english = (
        f"{company.surname()} {company.pick(['Freight', 'Foods', 'Steel'])} {company.pick(['Ltd', 'LLC', 'Inc.'])}"
    )
    details = {"city": company.pick(CITIES.split()), "phone": company.phone(), "customer": "true", "stock_symbol": ""}
    return _id(company) | {"name": chinese if n % 3 == 0 else english} | details


def _user(company: Company, n: int, manager: str) -> Record:
    name = company.unique(company.person)
    return _id(company) | {"user_name": f"u{n}", "name": name, "email": f"staff{n}@estate.example", "manager": manager}


def _ci(company: Company, role: str, n: int, kind: str) -> Record:
    return _id(company) | {
        "name": f"{role}-{('ams', 'nyc', 'sha')[n % 3]}-{n // 3:03}",
        "sys_class_name": kind,
        "ip_address": f"10.{len(role)}.{n >> 8}.{n & 255}",
        "operational_status": "Operational",
        "support_group": f"{company.pick(['Aspen', 'Birch', 'Cedar', 'Larch', 'Maple', 'Rowan'])} Operations",
        "company": "",
    }


def _incident(company: Company, n: int, ci: Record, customers: list[Record], staff: list[Record]) -> Record:
    opened = datetime.now(UTC) - timedelta(minutes=company.random.randrange(1440, 730 * 1440))
    state, fault = company.pick(["New", "In Progress", "Resolved", "Closed"]), company.pick(FAULTS)
    ended = state in ("Resolved", "Closed")
    return {
        "number": f"INC{n + 7_000_000:07}",
        "opened_at": f"{opened:%Y-%m-%d %H:%M:%S}",
        "short_description": fault[0 if ended else 1],
        "cmdb_ci": ci["name"],
        "company": ci["company"] or company.pick(customers)["name"],
        "priority": company.pick(["1 - Critical", "2 - High", "3 - Moderate", "4 - Low"]),
        "state": state,
        "assigned_to": company.pick(staff)["name"],
        "resolved_at": f"{opened + timedelta(hours=5):%Y-%m-%d %H:%M:%S}" * ended,
        "close_notes": fault[3] * ended,
    }
