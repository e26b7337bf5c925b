"""Commands whose help starts with examples, and which take no option twice by mistake."""

import inspect
from collections.abc import Mapping
from typing import Any

import click
from click.core import ParameterSource

Sections = Mapping[str, tuple[str, ...]]  # each title in the help, with its options' names


class Option(click.Option):
    def __init__(self, *names: Any, section: str, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.section = section


class Command(click.Command):
    def __init__(self, *names: Any, sections: Sections | None = None, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.sections = sections or {}

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """click lets the last of two values win, which hides a mistake."""
        _, _, typed = self.make_parser(ctx).parse_args(list(args))
        for option in typed:
            if isinstance(option, click.Option) and typed.count(option) > 1:
                is_single = option.secondary_opts or not (option.multiple or option.is_flag)
                if is_single and not ctx.resilient_parsing:
                    spellings = "/".join(option.opts + option.secondary_opts)
                    raise click.UsageError(f"{spellings} takes one value, and is given twice", ctx)
        return super().parse_args(ctx, args)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_text(inspect.cleandoc(self.help or ""))
        formatter.write_paragraph()
        self.format_usage(ctx, formatter)
        for title, records in self._records_by_section(ctx).items():
            with formatter.section(title):
                formatter.write_dl(records, col_max=26)
        if isinstance(self, click.Group):
            self.format_commands(ctx, formatter)

    def _records_by_section(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        records: dict[str | None, tuple[str, str]] = {}
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        for option in options:
            if record := option.get_help_record(ctx):
                records[option.name] = record[0], option.help or ""  # without click's ranges
        sections = {
            title: [records.pop(name) for name in names] for title, names in self.sections.items()
        }
        for option in options:
            if option.name in records:
                usual = "Running" if "Running" in sections else "Options"
                title = getattr(option, "section", usual)
                sections.setdefault(title, []).append(records[option.name])
        return sections


def typed_options() -> dict[str, str]:
    """The name and the flag of each option on the running command's line."""
    context, typed = click.get_current_context(), {}
    for option in context.command.params:
        name = option.name or ""
        if (
            name in context.params
            and context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        ):
            is_negated = context.params[name] is False and option.secondary_opts
            typed[name] = (option.secondary_opts if is_negated else option.opts)[-1]
    return typed
