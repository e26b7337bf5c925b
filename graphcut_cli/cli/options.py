"""The options that the cutting commands share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from graphcut_cli.cli.command import Command, Option, Sections
from graphcut_cli.files.graphs.options import DUPLICATES, FORMATS
from graphcut_cli.outputs.table import OUTPUTS, Output

Function = Callable[..., Any]


def _parsed(parse: Callable[[str], Any], expected: str) -> Function:
    def callback(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
        try:
            return None if text is None else parse(text)
        except ValueError:
            raise click.BadParameter(f"{text!r} is not {expected}") from None

    return callback


def _numbers(kind: type, count: int | None = None) -> Callable[[str], tuple[Any, ...]]:
    def parse(text: str) -> tuple[Any, ...]:
        numbers = tuple(map(kind, text.split(",")))
        if count not in (None, len(numbers)):
            raise ValueError(text)
        return numbers

    return parse


_output = partial(
    click.option,
    cls=Option,
    section="Outputs (a file, a folder/, a pattern with {name}, or - to print)",
)
_graph = partial(click.option, cls=Option, section="Reading graphs")
_points = partial(click.option, cls=Option, section="Reading points (with --format points)")
_networks = partial(click.option, cls=Option, section="Pretrained networks, for photos")
_image = partial(click.option, cls=Option, section="Reading images")
_image_graph = partial(
    click.option, cls=Option, section="An image's graph (for segments, not objects)"
)
_running = partial(click.option, cls=Option, section="Running")
path_option = partial(click.option, metavar="PATH", type=click.Path(readable=False))
_path = partial(_output, metavar="PATH", type=click.Path(readable=False))

_INPUTS = click.argument(
    "inputs", nargs=-1, required=True, metavar="INPUT...", type=click.Path(readable=False)
)
# The classes that take the options check their values, for the Python API too.
_SHARED = [
    _output(
        "--keep",
        metavar="PARTS",
        callback=_parsed(_numbers(int), "a list such as 2,5"),
        help="The parts to keep, such as 2,5. Default: those that hold little of the border.",
    ),
    _output(
        "--background",
        metavar="COLOR",
        help="Put the cut-out on a colour, such as white or '#ffcc00'.",
    ),
    _output("--hard", is_flag=True, help="Give the cut-out the mask's own edge."),
    _path("--report", help="One file with a row per input (.csv .tsv .json .jsonl)."),
    _graph(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        metavar="NAME",
        help=f"{', '.join(FORMATS)}. Default: from the content and extension.",
    ),
    _graph(
        "--encoding",
        metavar="NAME",
        help="Such as utf-16 or cp1252. Default: UTF-8.",
    ),
    _graph("--header/--no-header", default=None, help="Whether the first row is a header."),
    _graph("--weight", metavar="COLUMN", help="The weights' column, by name or number from 1."),
    _graph("--unweighted", is_flag=True, help="Count every edge as 1."),
    _graph("--decimal-comma/--decimal-point", default=None, help="The numbers' decimal mark."),
    _graph(
        "--duplicates",
        type=click.Choice(DUPLICATES),
        metavar="RULE",
        help="sum, max or min: the weight of a pair that is listed again.",
    ),
    _graph("--largest-component", is_flag=True, help="Keep only the largest connected part."),
    _points(
        "--columns",
        metavar="A,B",
        help="The coordinates, by name or number from 1. Default: all numbers but ids and classes.",
    ),
    _points(
        "--neighbors", type=int, metavar="N", help="Join each point to this many. Default: 15."
    ),
    _points(
        "--rescale/--no-rescale",
        default=None,
        help="Scale the columns to one range. Default: if their units are far apart.",
    ),
    _networks(
        "--pretrained",
        is_flag=True,
        help="Judge the image with DINOv2 and SAM 2. Needs the pretrained extra.",
    ),
    _networks(
        "--models",
        metavar="FOLDER",
        type=click.Path(readable=False),
        help="Take those networks from this folder, and never download. See graphcut download.",
    ),
    _image("--page", type=int, metavar="N", help="The page or frame to read, from 1."),
    _image(
        "--channel",
        type=int,
        multiple=True,
        metavar="N",
        help="Use only this channel, from 1. Repeatable. Default: all.",
    ),
    _image(
        "--range",
        metavar="LOW,HIGH",
        callback=_parsed(_numbers(float, 2), "two numbers such as 100,4000"),
        help="The values that matter, as a viewer's window. Default: all but outliers.",
    ),
    _image(
        "--axes",
        metavar="LETTERS",
        help="An array's rows (Y), columns (X), channels (C) and planes (Z), in order.",
    ),
    _image_graph(
        "--graph",
        type=click.Choice(["regions", "pixels"]),
        metavar="KIND",
        help="regions (the default), or pixels: Shi and Malik's graph.",
    ),
    _image_graph(
        "--radius",
        type=float,
        metavar="R",
        help="Join pixels this far apart. Default: 3.87.",
    ),
    _image_graph(
        "--sigma-color",
        type=float,
        metavar="S",
        help="Pixel weights fall as exp(-colour distance² / S). Default: 0.1.",
    ),
    _image_graph(
        "--sigma-space",
        type=float,
        metavar="S",
        help="And as exp(-distance² / S). Default: 4.",
    ),
    _running("--json", "as_json", is_flag=True, help="Print one JSON object per input."),
    _running("-q", "--quiet", is_flag=True, help="Print only results and errors."),
    _running(
        "--seed",
        type=int,
        metavar="N",
        help="For random choices. Default: 0.",
    ),
    _running(
        "-j",
        "--jobs",
        type=int,
        metavar="N",
        help="Cores to use. Default: all. Results do not depend on it.",
    ),
    _running("--resume", is_flag=True, help="Skip the inputs that an earlier run finished."),
    _running(
        "--scheduler",
        metavar="ADDRESS",
        help="Run on this Dask cluster, which shares the file system.",
    ),
]


def _option_for(output: Output, option: Function) -> Function:
    return option(*filter(None, [output.short_flag, output.flag]), help=output.help)


def cutting_command(
    name: str, *own_options: Function, help: str | None = None, sections: Sections | None = None
) -> Callable[[Function], click.Command]:
    """Make a command with its own options first, and then the shared ones."""
    outputs = OUTPUTS.values()
    own_outputs = [_option_for(each, path_option) for each in outputs if name in each.commands]
    shared_outputs = [_option_for(each, _path) for each in outputs if not each.commands]

    def decorate(function: Function) -> click.Command:
        for option in reversed([*own_options, *own_outputs, _INPUTS, *shared_outputs, *_SHARED]):
            function = option(function)
        return click.command(name, cls=Command, help=help, sections=sections)(function)

    return decorate
