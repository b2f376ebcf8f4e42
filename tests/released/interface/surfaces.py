"""Every surface, by the name of the file that holds its record."""

from interface import commands, mcp_tools, openapi, python, settings, studio

SURFACES = {
    "python": python.describe,
    "settings": settings.describe,
    "cli": commands.describe,
    "openapi": openapi.describe,
    "mcp": mcp_tools.describe,
    "studio": studio.describe,
}
