"""Every route, as nobody, a clinician and a steward, and in a demonstration."""

import pytest
from websockets.exceptions import InvalidStatus

from core.api.rest import api
from core.api.vendor import PLOTLY_PATH
from core.paths import ROOT
from tests.hospital import PAGE, client_of
from tests.tab import Tab

PATIENT = {"age": 67, "sex": "male", "stage": "III", "site": "colon"}
BODIES = {
    "predict": {"patients": [PATIENT]},
    "cases": {"patients": [PATIENT | {"patient_id": "r", "time_months": 9, "event": 0}]},
    "delete": {"patient_ids": ["r"]},
}
CALLERS = ("nobody", "clinician", "steward", "clinician token", "steward token", "demonstration")
PEOPLE, API = (401, 200, 200, 401, 401, 200), (401, 200, 200, 200, 200, 200)
STEWARDS = (401, 403, 200, 403, 200, 403)
# A status for each of CALLERS.
ROUTES = {
    "GET /api/v1/health": (200,) * 6,
    "GET /_stcore/health": (200,) * 6,
    "POST /api/v1/{tool}/predict": API,
    "GET /api/v1/{tool}/models": API,
    "POST /api/v1/{tool}/cases": (401, 200, 200, 200, 200, 403),
    "POST /api/v1/{tool}/cases/delete": (401, 200, 200, 200, 200, 403),
    "GET /api/v1/{tool}/cases": STEWARDS,
    "GET /api/v1/{tool}/cases/status": STEWARDS,
    "GET /api/openapi.json": API,
    "GET /api/docs": API,
    "GET /api/static-offline-docs/swagger-ui.css": API,
    "GET /api/v1/new-route": (401, 404, 404, 404, 404, 404),
    "GET /": PEOPLE,
    "GET /colorectal": PEOPLE,
    "GET /models": PEOPLE,
    "GET /favicon.png": PEOPLE,
    f"HEAD /{PLOTLY_PATH}": PEOPLE,
    "GET /_stcore/host-config": PEOPLE,
    "GET /_stcore/metrics": STEWARDS,
    "GET /_stcore/health/%2e%2e/metrics": (401, 400, 400, 401, 401, 400),
    "GET /_stcore/bidi-components/none/x.js": (401, 404, 404, 401, 401, 404),
    "GET /component/none/x.js": (401, 404, 404, 401, 401, 404),
    "GET /media/none.csv": (401, 404, 404, 401, 401, 404),
    # 400 and 204 are Streamlit's own replies, for a tab that does not exist.
    "PUT /_stcore/upload_file/tab/file": (401, 400, 400, 401, 401, 403),
    "DELETE /_stcore/upload_file/tab/file": (401, 204, 204, 401, 401, 403),
    "POST /_stcore/agent/interact": (401, 403, 403, 401, 401, 403),
}
CONSULTATIONS = {"", "breast-onset", "colorectal", "lung", "nmcrpc", "quality-of-life"}
EVERY_PAGE = {page.stem.replace("_", "-") for page in (ROOT / "pages").glob("*.py")} - {"home"}


def test_the_table_has_every_route_of_the_api():
    paths = api.openapi()["paths"]
    assert {f"{how.upper()} /api{path}" for path in paths for how in paths[path]} <= set(ROUTES)


@pytest.mark.parametrize("caller", CALLERS)
def test_every_route(caller, site, demo, callers):
    with client_of(site if caller in callers else demo, callers.get(caller)) as client:
        client.get("/_stcore/health")
        xsrf = client.cookies["_streamlit_xsrf"]
        client.headers["X-Xsrftoken"] = xsrf
        client.headers["Cookie"] = (
            f"_streamlit_xsrf={xsrf}; {client.headers.get('Cookie', '')}".strip()
        )
        found = {}
        for route in ROUTES:
            method, path = route.format(tool="colorectal").split()
            body = BODIES.get(path.rpartition("/")[2]) if method == "POST" else None
            found[route] = client.request(method, path, json=body).status_code
    assert found == {route: statuses[CALLERS.index(caller)] for route, statuses in ROUTES.items()}


def test_a_browser_that_is_nobody_is_sent_to_sign_in(site):
    with client_of(site, PAGE) as client:
        for path in ("/", "/models", "/api/docs", "/media/none.csv"):
            assert client.get(path).headers["location"].startswith(f"{site.url}/auth/sign-in?")


@pytest.mark.parametrize("caller", ["nobody", "steward token"])
def test_the_websocket_needs_a_session(caller, site, callers):
    claimed = {"X-Oncurve-User": "someone", "X-Oncurve-Role": "steward"}
    with pytest.raises(InvalidStatus), Tab(site.url, callers[caller] | claimed):
        pass


def test_a_session_is_no_token_and_a_token_is_no_session(site, callers):
    token = callers["steward token"]["Authorization"].split()[1]
    session = callers["steward"]["Cookie"].partition("=")[2]
    for headers in ({"Cookie": f"oncurve={token}"}, {"Authorization": f"Bearer {session}"}):
        with client_of(site, headers) as client:
            assert client.get("/api/v1/lung/models").status_code == 401


@pytest.mark.parametrize("caller", ["clinician", "demonstration"])
def test_a_stewards_page_is_not_reached_by_its_link_or_its_hash(caller, site, demo, callers):
    allowed = CONSULTATIONS | ({"cases"} if caller == "clinician" else set())
    with Tab(site.url, callers["steward"]) as steward:
        assert steward.open("models").page == "models" and "Active:" in steward.text
    claimed = callers.get(caller, {}) | {"X-Oncurve-Role": "steward"}
    for path in sorted(EVERY_PAGE - allowed):
        with Tab((site if caller in callers else demo).url, claimed) as tab:
            for link in ({"path": path}, {"page_hash": steward.pages[path]}):
                tab.open(**link)
                if caller == "clinician":
                    assert "need the steward role" in tab.text and "Active:" not in tab.text
                else:
                    assert tab.page == "" and set(tab.pages) <= allowed


@pytest.mark.parametrize("caller", ["clinician", "steward"])
def test_both_roles_add_cases_and_only_a_steward_sees_them(caller, site, callers):
    with Tab(site.url, callers[caller]) as tab:
        steps = set(tab.open("cases").tabs)
    assert "Add a patient" in steps
    assert bool(steps & {"Stored cases", "Learning"}) == (caller == "steward")


def test_a_stewards_tab_cannot_be_resumed_by_a_clinician(site, callers):
    with Tab(site.url, callers["steward"]) as first:
        first.open("models")
        # As when the connection fails. A tab that is closed keeps nothing to resume.
        first.socket.close(code=1011)
    for caller in ("clinician", "steward"):
        with Tab(site.url, callers[caller], resume=first.session) as later:
            assert (later.open().session == first.session) == (caller == "steward")


def test_a_download_goes_only_to_the_user_who_asked_for_it(site, callers):
    with Tab(site.url, callers["steward"]) as steward, Tab(site.url, callers["clinician"]) as other:
        link = steward.open("models").download_link("Export")
        other.open("colorectal").set("Age", string_value=link)
        replies = {}
        for caller, headers in callers.items():
            with client_of(site, headers) as client:
                replies[caller] = client.get(link)
    assert [reply.status_code for reply in replies.values()] == [401, 404, 401, 200, 401]
    assert replies["steward"].content.startswith(b"PK")
    assert replies["steward"].headers["cache-control"] == "no-store"


def test_a_demonstration_consults_under_its_own_name_with_small_requests(demo):
    with Tab(demo.url) as tab:
        for path in sorted(CONSULTATIONS):
            assert "database" not in tab.open(path).text and tab.page == path
    with client_of(demo, {"Host": "lecture.test"}) as client:
        url = "/api/v1/colorectal/predict"
        assert client.post(url, json={"patients": [PATIENT]}).json()["basis"] == "patients"
        assert client.post(url, json={"patients": [PATIENT] * 20_000}).status_code == 413
        assert client.get("/", headers={"Host": "other.test"}).status_code == 403
