"""Loads last night's exports over HTTP, unless the preview rejects a row. It exits non-zero, so cron will tell you.

export GRAPHMEM_KEY=$(graphmem keys create --agent nightly --role importer --write org)
python examples/nightly_import.py exports/ --source crm
"""

import argparse
import sys
from datetime import UTC, datetime
from pathlib import Path

from graphmem.client import Client, GraphmemError


def load(memory: Client, folder: Path, source: str) -> None:
    # Dated by its files, so that an old export can never overwrite a newer one.
    made = datetime.fromtimestamp(max(each.stat().st_mtime for each in (folder, *folder.rglob("*"))), UTC)
    for dry_run in (True, False):
        job = memory.import_files(folder, source=source, exported_at=made, full=True, dry_run=dry_run)
        if not job.report:
            sys.exit(f"The import failed: {job.error}")
        if rejected := sum(file.rejected for file in job.report.files):
            sys.exit(f"Rows rejected: {rejected}. The console has them under Imports, as does GET {job.rejected_rows}")
    for file in job.report.files:
        print(f"{file.path}: {file.created} created, {file.updated} updated, {file.unchanged} unchanged")
    print(f"To undo it: graphmem revert {job.commit}" if job.commit else "Nothing has changed.")
    if job.report.unconfirmed:
        sys.exit(f"Not archived: {' '.join(job.report.unconfirmed)}")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("folder", type=Path)
    options.add_argument("--source", required=True, help="the system that the files come from")
    try:
        with Client() as client:
            load(client, **vars(options.parse_args()))
    except (GraphmemError, OSError) as error:
        sys.exit(str(error))
