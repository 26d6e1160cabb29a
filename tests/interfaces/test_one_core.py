"""`core` and `oncurve.core` are one package. tests/browser/test_installed.py checks the wheel."""

import subprocess
import sys

import pytest

from core.paths import ROOT

SHORT = "import core.cli, core.api.rest, pages.widgets.consultation"
LONG = "import oncurve; oncurve.predict"
NO_FILE_TWICE = """
import sys, core.errors, oncurve
assert oncurve.InputError is core.errors.InputError
ours = {m for name, m in sys.modules.items() if name.startswith(("core.", "oncurve.core."))}
assert len({module.__file__ for module in ours}) == len(ours) > 50
assert all(module.__spec__.name == module.__name__ for module in ours)
"""


def run(code, folder=ROOT):
    subprocess.run(
        [sys.executable, "-W", "error::ImportWarning", "-c", code], cwd=folder, check=True
    )


@pytest.mark.parametrize("imports", [(SHORT, LONG), (LONG, SHORT)])
def test_no_module_loads_twice_whichever_name_comes_first(imports):
    run("\n".join([*imports, NO_FILE_TWICE]))


def test_an_error_from_a_spawned_process_is_caught_by_either_name():
    run("""
import multiprocessing, sys, oncurve
from concurrent.futures import ProcessPoolExecutor
from core.errors import InputError
from core.tools.tool import find_tool

with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
    error = pool.submit(find_tool, "kidney").exception()
assert type(error) is InputError is oncurve.InputError
assert find_tool.__module__ == "oncurve.core.tools.tool"
""")


def test_a_caller_may_have_a_core_of_their_own(tmp_path):
    (tmp_path / "core.py").write_text("OWNER = 'the caller'")
    code = f"""
import sys; sys.path.insert(1, {str(ROOT)!r})
import core, oncurve
assert oncurve.predict("lung", {{"age": 67, "stage": "IIIA"}}).model[0]
assert sys.modules["core"].OWNER == "the caller"
"""
    run(code, tmp_path)
