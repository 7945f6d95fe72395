from typing import Annotated

import typer


def step(
    name: Annotated[str, typer.Argument(help="A command of project.yml.")],
    variables: Annotated[
        list[str] | None,
        typer.Argument(help="As name=value, in place of the values in project.yml."),
    ] = None,
) -> None:
    """Run a step of the workflow in the project here. project.yml calls this."""
    from ..workflow.commands import run_command

    run_command(name, variables or [])
