from typing import Annotated

import typer

from ..devices import collect_garbage_less_often, reuse_freed_memory


def step(
    name: Annotated[str, typer.Argument(help="A command of project.yml.")],
    variables: Annotated[
        list[str] | None,
        typer.Argument(help="As name=value, in place of the values in project.yml."),
    ] = None,
) -> None:
    """Run a command of the project in this folder. project.yml calls this."""
    from ..workflow.commands import run_command

    reuse_freed_memory()
    collect_garbage_less_often()
    run_command(name, variables or [])
