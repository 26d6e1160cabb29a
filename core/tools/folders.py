"""Where each tool's data files are."""

from pathlib import Path

from ..patients.spelling import key

TOOLS = Path(__file__).parent


def folder_of(tool: str) -> Path:
    return TOOLS / key(tool)
