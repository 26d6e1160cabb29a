import os
import subprocess
import sys

import pytest

from core.api.bodies import PredictRequest
from core.api.rest import api
from core.tools.tool import all_tools
from tests.hospital import client_of

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]


def test_schemathesis_finds_no_error_and_replies_are_as_documented(site, callers, tmp_path):
    # Its pytest plug-in gives every route the same test ID, of which xdist would run only one.
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/openapi.json"),
        *("--url", f"{site.url}/api", "--checks", ",".join(CHECKS), "--max-examples", "40"),
        *("--phases", "examples,coverage,fuzzing", "--seed", "0", "--no-color"),
        *("--suppress-health-check", "all"),
        *("--header", f"Authorization: {callers['steward token']['Authorization']}"),
    ]
    direct = os.environ | {"NO_PROXY": "*", "no_proxy": "*"}
    result = subprocess.run(command, cwd=tmp_path, env=direct, capture_output=True, text=True)
    routes = sum(map(len, api.openapi()["paths"].values()))
    assert result.returncode == 0 and f"Tested: {routes}" in result.stdout, result.stdout


@pytest.mark.parametrize("tool", all_tools())
def test_each_example_gives_a_figure(tool, site, callers):
    with client_of(site, callers["clinician token"]) as client:
        reply = client.post(f"/api/v1/{tool}/predict", json=PredictRequest.examples[tool]).json()
    (result,) = reply["results"]
    figures = [value for name, value in result.items() if name.endswith(("0m", "2m", "_adt"))]
    assert any(isinstance(figure, float) for figure in figures), result["note"]


def test_a_body_in_chunks_is_held_to_the_limit(demo):
    with client_of(demo) as client:
        reply = client.post("/api/v1/lung/predict", content=(b" " * 100_000 for _ in range(11)))
    assert reply.status_code == 413 and "over 1 MB" in reply.json()["detail"]
