"""graphmem import"""

import codecs
import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import typer

from graphmem import worker
from graphmem.access.callers import local_caller
from graphmem.cli.common import DEFAULT_TENANT, Json, Tenant, moment, progress, session, show
from graphmem.ingest.catalogue import profile_named
from graphmem.ingest.cells import Conventions
from graphmem.ingest.files import find_exports
from graphmem.ingest.load import ImportOptions, import_exports
from graphmem.ingest.report import FileReport, ImportReport, Outcome
from graphmem.model.caller import checked_scope
from graphmem.model.errors import Invalid
from graphmem.settings import Settings
from graphmem.store import graph
from graphmem.store.database import Database
from graphmem.store.gate import Gate
from graphmem.text.embedder import load_embedder

TOO_MANY_REJECTED = 3
MOST_EMBEDDED_HERE = 2000  # memories; a larger backlog is left to a worker
MOST_LISTED = 100


def import_files(
    paths: Annotated[list[Path], typer.Argument(help="CSV files, or folders of them, in any order.")],
    scope: Annotated[str | None, typer.Option(help="Who may read these records. New ones go to org.")] = None,
    source: Annotated[str | None, typer.Option(help="The system that they come from, if you have several.")] = None,
    profile: Annotated[str | None, typer.Option(help="Instead of choosing from the header.")] = None,
    exported_at: Annotated[datetime | None, typer.Option(parser=moment, metavar="TIME", help="Default: now.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and write nothing.")] = False,
    max_rejected: Annotated[int, typer.Option(min=0, help="Exit with 3 if more rows are rejected.")] = 0,
    encoding: Annotated[str, typer.Option(help="Such as cp1252, gb18030 or utf-16.")] = "utf-8",
    dayfirst: Annotated[bool | None, typer.Option("--dayfirst/--monthfirst", help="How to read 03/04/2026.")] = None,
    comma: Annotated[bool | None, typer.Option("--decimal-comma/--decimal-point", help="How to read 1,250.")] = None,
    timezone: Annotated[str | None, typer.Option(help="Of times that name none. Default: UTC.")] = None,
    tenant: Tenant = DEFAULT_TENANT,
    as_json: Json = False,
) -> None:
    """Load Salesforce and ServiceNow exports. Good rows load even if others are rejected."""
    scope = None if scope is None else checked_scope(scope)
    options = ImportOptions(scope=scope, source=source, exported_at=exported_at, dry_run=dry_run)
    told = Conventions(dayfirst, comma, _zone(timezone) if timezone else UTC)
    exports, notes = find_exports(paths, _codec(encoding), profile_named(profile) if profile else None, told)
    with session(tenant) as (database, caller):
        with progress("Importing", sum(export.rows for export in exports)) as advance:
            report = import_exports(database, caller, exports, options, advance)
        report.passed_over = notes
        show(as_json, report.model_dump(), describe(report))
        if as_json:
            sys.stderr.writelines(f"{line}\n" for file in report.files for line in _rejections(file))
            sys.stderr.writelines(f"Passed over {note}\n" for note in notes)
        if report.commit:
            embed_backlog(database, tenant)
    if report.rejected > max_rejected:
        raise typer.Exit(TOO_MANY_REJECTED)


def embed_backlog(database: Database, tenant: str) -> None:
    caller = local_caller(database, tenant)
    waiting = graph.backlog(Gate(database.read, caller))
    if waiting > MOST_EMBEDDED_HERE:
        advice = "`graphmem serve` or `graphmem work` adds their vectors"
        print(f"{waiting:,} memories can be found by name, keyword and link now; {advice}.", file=sys.stderr)
    elif waiting:
        embedder = load_embedder(Settings().cache)
        with progress("Embedding", waiting) as advance:
            worker.drain(database, embedder, caller.spaces, advance)


def describe(report: ImportReport) -> str:
    lines = [line for file in report.files for line in _file_lines(file)]
    lines += [f"Passed over {note}" for note in report.passed_over]
    ending = "Dry run: nothing was written." if report.dry_run else "Nothing has changed, so nothing was written."
    return "\n".join([*lines, f"Commit {report.commit}" if report.commit else ending])


def _file_lines(file: FileReport) -> list[str]:
    counts = ", ".join(f"{count:,} {outcome}" for outcome in Outcome if (count := getattr(file, outcome)))
    lines = [f"{file.path} ({file.profile}): {file.rows:,} row{'s' * (file.rows != 1)}{': ' * bool(counts)}{counts}"]
    lines += [f"  {line}" for line in _rejections(file)]
    first_lines = {skip.cause: skip.line for skip in reversed(file.skips)}
    for cause, count in Counter(skip.cause for skip in file.skips).most_common(MOST_LISTED):
        lines.append(f"  skipped: line {first_lines[cause]} {cause}" + f" (and {count - 1:,} more)" * (count > 1))
    return lines + [
        f"  unresolved: {each.count:,} in {each.column} (first on line {each.first_line}): {each.cause}"
        for each in sorted(file.waiting, key=lambda each: each.column)
    ]


def _rejections(file: FileReport) -> list[str]:
    listed = file.rejections[:MOST_LISTED]
    lines = [f"rejected: {file.path}, line {each.line}, column {each.column}: {each.cause}" for each in listed]
    return lines + [f"and {file.rejected - len(listed):,} more, which --json lists"] * (file.rejected > len(listed))


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise Invalid(f"--encoding: {encoding} is not known; try utf-8, cp1252, gb18030 or utf-16.") from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise Invalid(f"--timezone: {name} is not known; use a name such as Asia/Shanghai.") from error
