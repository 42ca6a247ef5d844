"""Redacts what any library logs: the message of an exception can quote a request."""

import logging
import traceback
from typing import Any

from graphmem.text.screening import redact


def redact_logs() -> None:
    logging.setLogRecordFactory(_RedactedRecord)


class _RedactedRecord(logging.LogRecord):
    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        if self.exc_info and self.exc_info[1]:  # formatters use this text instead of making their own
            self.exc_text = redact("".join(traceback.format_exception(self.exc_info[1]))).rstrip()

    def getMessage(self) -> str:
        return redact(super().getMessage())
