"""The `serve`, `mcp`, `backup` and `restore` commands."""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback needs GEOAGENT_API_KEYS.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
) -> None:
    """Serve the API and the web app."""
    from geoagent.api.server import run_server

    run_server(host, port)


def mcp() -> None:
    """Serve MCP over standard input and output."""
    from geoagent import GeoAgent
    from geoagent.api.mcp.transports import over_stdio

    with GeoAgent() as agent:
        over_stdio(agent._workspace).run()


def backup(file: Annotated[Path, typer.Argument(help="The file to write.")]) -> None:
    """Copy all threads, files and libraries into one file. The service may keep running."""
    from geoagent.adapters.storage.backup import back_up
    from geoagent.settings.service import load_service_settings

    settings = load_service_settings()
    back_up(settings.home, settings.postgres_url, file)
    print(f"Wrote {file}")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")],
    keep_links: Annotated[
        bool, typer.Option("--keep-links", help="Let shared links open again, even those ended since the backup.")
    ] = False,
) -> None:
    """Fill an empty home or database from a backup."""
    from geoagent.adapters.storage import backup
    from geoagent.settings.service import load_service_settings

    settings = load_service_settings()
    backup.restore(settings.home, settings.postgres_url, file, keep_links)
    print(f"Restored {file}")
    if not keep_links:
        print("Its shared links are ended, and each answer has new ones. To keep them, restore with --keep-links.")
