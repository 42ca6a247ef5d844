"""Posts each preference and each request of a file as a conversation of its own, and counts what is kept."""

import argparse
import json
import secrets
from pathlib import Path

from benchmarks.service import serving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines, each with a `preference` and a `question`")
    rows = [json.loads(line) for line in parser.parse_args().file.read_text(encoding="utf-8").splitlines()]
    with serving(f"preferences-{secrets.token_hex(3)}") as service:
        for field in ("question", "preference"):
            kept = 0
            for number, row in enumerate(rows):
                body = {"turns": [{"speaker": f"person {number}", "text": row[field]}], "wait": True}
                (turn,) = service.http.post(f"/v1/conversations/{field}-{number}/turns", json=body).json()["turns"]
                kept += any(each["verdict"] in ("kept", "probation") for each in turn["decisions"])
            print(f"{field}: {kept} of {len(rows)} kept")


main()
