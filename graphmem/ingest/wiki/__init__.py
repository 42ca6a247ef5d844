"""Markdown, HTML and text pages become rules and procedures."""

from graphmem.ingest.wiki.plan import PagePlan, plan_page
from graphmem.ingest.wiki.reading import read_page
from graphmem.ingest.wiki.statement import Statement

__all__ = ["PagePlan", "Statement", "plan_page", "read_page"]
