"""Every example in the manual runs, in the order of its page, on a new site."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.paths import ROOT
from core.workflows.catalogue import load_model
from core.workflows.files.examples import example
from tests.docs.manual import PAGES, blocks, text_of
from tests.quick_training import quick_options
from tests.site import patients
from tests.support import serving

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def commands(name):
    """A quotation or a backslash may carry a command over several lines."""
    command = ""
    for line in "".join(blocks(name, "sh")).replace("\\\n", "").splitlines():
        command += line + "\n"
        if command.count("'") % 2 == 0:
            yield shlex.split(re.sub(r"^\w+=\$\((.*)\)$", r"\1", command), comments=True)
            command = ""


def cohort_for(tool, file, request):
    if file == "hips.csv":
        hips = request.getfixturevalue("shared_data") / "quality_of_life"
        return pd.read_csv(hips / "nhs_proms_hip_2018_19.csv.gz", nrows=300)
    if tool == "colorectal":
        return patients(200, hazard=2)
    frame = pd.DataFrame(example(load_model(tool)))
    if tool == "breast-onset":
        frame["exercise_hours"] = np.arange(len(frame)) % 7
    return frame[:200] if tool == "lung" else frame


def run_oncurve(words, cli, request, monkeypatch):
    words, saved_as = (words[:-2], words[-1]) if ">" in words else (words, None)
    reads = words[0] in ("predict", "validate", "recalibrate", "train", "mapping")
    tool, file = words[1:3] if reads else words[2:4] if words[:2] == ["cases", "add"] else (0, 0)
    if file and not Path(file).exists():
        frame = cohort_for(tool, file, request)
        (frame.to_excel if file.endswith("xlsx") else frame.to_csv)(file, index=False)
    if words[0] == "train":
        words += quick_options(tool, monkeypatch)
    elif words[0] == "rebuild":
        Path(words[1]).mkdir()
        words += ["--model", "trials", "--out", "rebuilt"]
    elif words[0] == "backup":
        cli("models", "activate", "colorectal", "sao-paulo")
    elif words[0] == "restore":
        monkeypatch.setenv("ONCURVE_HOME", "restored")
    result = cli(*words)
    # An example file may hold patients outside a model's population.
    assert result.exit_code == 0 or (result.exit_code == 1 and "rejected" in result.stderr), words
    if saved_as:
        assert result.stdout
        Path(saved_as).write_text(result.stdout, encoding="utf-8")


@pytest.fixture
def local_site(site_home):
    site_home.mkdir()
    with serving([sys.executable, "-m", "oncurve"], site_home) as running:
        yield running.url


@pytest.mark.parametrize("name", [page.name for page in PAGES if blocks(page.name, "sh")])
def test_commands(name, cli, tmp_path, request, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("core.workflows.cases.candidates.launch", lambda job: None)
    for program, *words in commands(name):
        if program == "oncurve":
            run_oncurve(words, cli, request, monkeypatch)
        elif program == "curl":
            url = request.getfixturevalue("local_site")
            url += "/api/" + words[0].partition("/api/")[2]
            reply = subprocess.check_output(["curl", "-sf", "--noproxy", "*", url, *words[1:]])
            assert re.search(rb'"(survival_60m|added|deleted)":(0\.\d|1)|"default"', reply)
        elif program == "make":
            # tests/browser/test_installed.py installs and serves; CI runs `make test`.
            subprocess.run(["make", "--dry-run", *words], cwd=ROOT, check=True)
        elif program == "pip":
            extras = re.fullmatch(r"\.\[(.*)\]", words[1])[1].split(",")
            assert set(extras) <= PROJECT["optional-dependencies"].keys()
        elif program == "python":
            subprocess.run([sys.executable, *words[:2], "--help"], cwd=ROOT, check=True)
        else:
            # These would change the machine's own PostgreSQL.
            assert name == "deployment.md" and program in ("sudo", "export")


def test_python(capsys, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    quick_options("lung", monkeypatch)
    cli("template", "lung", "--example", "--out", "cohort.csv")
    for code in (code for page in PAGES for code in blocks(page.name, "python")):
        exec(code, {})
    assert "survival_60m_high" in capsys.readouterr().out


def test_the_mapping(cli, write):
    mapping = write(blocks("files.md", "json")[0], "mapping.json")
    file = write("AgeAtDx,Gender,stage,FU,Status\n67,1,III,2,2\n70,2,II,1,1\n")
    result = cli("predict", "colorectal", file, "--mapping", mapping)
    assert result.exit_code == 0 and "67,male,III" in result.stdout


def anchors(name):
    titles = re.findall(r"^#+ (.*)", text_of(name), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_file_names(page):
    text = text_of(page.name)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        assert (page.parent / file).exists(), file
        assert not anchor or anchor in anchors(Path(file).name or page.name), anchor
    folders = ("core", "pages", "assets", "tests", "benchmarks")
    sources = [path.as_posix() for f in folders for path in (ROOT / f).rglob("*.py")]
    for named in set(re.findall(r"`([a-z_/]+\.py)`", text)) - {"app.py", "pages/my_tool.py"}:
        assert any(source.endswith(f"/{named}") for source in sources), named
