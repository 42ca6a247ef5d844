"""Finds what must not be stored, and what must not be recalled."""

from graphmem.text.screening.instructions import has_signs, instruction_in
from graphmem.text.screening.memories import quarantine_for, released, screened
from graphmem.text.screening.policy import policy
from graphmem.text.screening.redaction import Redactor, redact

__all__ = ["Redactor", "has_signs", "instruction_in", "policy", "quarantine_for", "redact", "released", "screened"]
