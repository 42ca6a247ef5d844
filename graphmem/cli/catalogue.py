"""Finds commands through commands.toml, and loads only the one that is asked for."""

import tomllib
from importlib import import_module
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup

SECTIONS = tomllib.loads(Path(__file__).with_name("commands.toml").read_text(encoding="utf-8"))
COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}
PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
}  # rich's help takes too long to load


class Catalogue(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if entry := COMMANDS.get(cmd_name):
            return _loaded(cmd_name, entry)
        self.commands = dict.fromkeys(COMMANDS, self)  # whose names are offered for a misspelt one
        return None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for heading, section in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(typer.style(name.ljust(width), bold=True), x["does"]) for name, x in section.items()]
                )


def epilog(examples: list[str]) -> str:
    return "\n".join(["\b", "Examples:", *(f"  graphmem {each}" for each in examples)])


def _loaded(name: str, entry: dict[str, Any]) -> Any:
    """A module has this command among others, or it has the commands under it."""
    holder = typer.Typer(callback=lambda: None, **PLAIN)
    holder.add_typer(import_module(f"{__package__}.{entry.get('module', name)}").app, name=name, no_args_is_help=True)
    group: Any = typer.main.get_group(holder).commands[name]
    for word, command in group.commands.items():
        command.epilog = epilog([each for each in entry["examples"] if word == name or each.split()[1:2] == [word]])
    group.help, group.epilog = f"{entry['does']}.", epilog(entry["examples"])
    return group.commands.get(name, group)
