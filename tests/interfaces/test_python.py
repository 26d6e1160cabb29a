"""`oncurve.validate`, `recalibrate`, `train` and `models` give what the command line gives."""

import json
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from lifelines import KaplanMeierFitter
from lifelines.utils import concordance_index
from pgmpy.inference import VariableElimination

import oncurve
from core.store import models as stored
from core.store.database import reading
from core.tools.tool import all_tools
from core.workflows.catalogue import catalogue, load_model
from core.workflows.files.examples import example
from core.workflows.versions import history
from tests.interfaces.test_load_dataset import LISTING
from tests.quick_training import quick_options
from tests.site import patients
from tests.validation.cohorts import site_file

DEFAULTS = [(tool.name, tool.shipped[0]) for tool in all_tools().values()]


@pytest.fixture(scope="module")
def cohort():
    return patients(500, hazard=2)


def as_json(result):
    return json.loads(json.dumps(result.as_dict()))


def tags_and_text(html):
    tags, text, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.handle_data = text.append
    parser.feed(html)
    return tags, "".join(text)


@pytest.mark.parametrize(("tool", "name"), [*DEFAULTS, ("nmcrpc", "wtte-rnn-demo")])
def test_a_validation_is_the_commands(tool, name, cli, write):
    file = write(site_file(tool, name).to_csv(index=False))
    printed = json.loads(cli("validate", tool, file, "--model", name, "--json").stdout)
    result = oncurve.validate(tool, pd.read_csv(file, float_precision="round_trip"), name)
    assert as_json(result) == printed == as_json(oncurve.validate(tool, file, name))
    if tool == "quality-of-life":
        for outcome, figures in printed["outcomes"].items():
            assert result.metrics.value[outcome, "r2"] == figures["r2"]
    else:
        auc = result.metrics.loc["auc"]
        assert [auc.value, auc.low, auc.high] == [printed["auc"], *printed["intervals"]["auc"]]
        assert result.decision_curve.net_benefit.tolist() == printed["decision"]["model"]
        assert result.subgroups.predicted.tolist() == [g["predicted"] for g in printed["groups"]]
    assert len(result.calibration) and set(result.metrics.basis) == {printed["basis"]}
    for shown in (" ".join(repr(result).split()), tags_and_text(result._repr_html_())[1]):
        assert printed["verdict"] in shown and (printed["restriction"] or "") in shown
    assert "TRIPOD+AI" in result.report()


def test_a_validation_agrees_with_lifelines(cohort):
    result = oncurve.validate("colorectal", cohort, "sweden-us", at=36)
    alive = oncurve.predict("colorectal", cohort, "sweden-us", at=36).survival_36m
    died = (cohort.event == 1) & (cohort.time_months <= 36)
    observed = KaplanMeierFitter().fit(cohort.time_months, cohort.event).predict(36)
    assert result.metrics.value["c_index"] == pytest.approx(
        concordance_index(cohort.time_months, alive, died)
    )
    assert result.metrics.value["observed_over_expected"] == pytest.approx(
        (1 - observed) / (1 - alive.mean())
    )


def test_pandas_own_types_are_read_as_what_they_mean(cohort):
    days = (cohort.time_months * 30.4375).round()
    start = pd.Timestamp("2015-03-04")
    plain = cohort.drop(columns="time_months").assign(days=days)
    expected = oncurve.validate("colorectal", plain, time="days", time_unit="days").metrics
    typed = plain.drop(columns=["days", "event"]).convert_dtypes().astype({"stage": "category"})
    typed = typed.assign(dx=start, seen=start + pd.to_timedelta(days, "D"), died=cohort.event == 1)
    found = oncurve.validate("colorectal", typed, from_date="dx", to_date="seen", outcome="died")
    pd.testing.assert_frame_equal(found.metrics, expected)
    spans = typed.assign(span=typed.seen - typed.dx).drop(columns=["dx", "seen"])
    # NumPy holds these as nanoseconds, which must not pass for days.
    with pytest.raises(oncurve.InputError, match="span"):
        oncurve.validate("colorectal", spans, time="span", time_unit="days", outcome="died")


def test_rejected_rows_keep_their_index_and_the_frame_is_not_changed(cohort):
    frame = cohort.set_axis(cohort.index * 10 + 7)
    frame.loc[47, "stage"] = "IX"
    before = frame.copy()
    rejected = oncurve.validate("colorectal", frame).rejected
    assert (rejected.index.tolist(), rejected.row.tolist()) == ([47], [5])
    assert "'IX' is not one of" in rejected.reason[47]
    pd.testing.assert_frame_equal(frame, before)


def test_an_identifier_in_the_index_is_read(cohort):
    twice = oncurve.validate("colorectal", pd.concat([cohort, cohort]).set_index("patient_id"))
    assert (twice.reading.rows, twice.reading.patients) == (1000, 500)
    simulated = pd.DataFrame(example(load_model("lung"))).set_index("patient_id")
    assert oncurve.recalibrate("lung", simulated, "ours").card.basis == "simulated"


def test_a_seer_listing_in_a_frame_is_read_as_its_file_is(write):
    listing = pd.DataFrame(LISTING)
    file = write(listing.to_csv(index=False))
    from_frame, from_file = (oncurve.validate("colorectal", x) for x in (pd.read_csv(file), file))
    assert from_frame.reading == from_file.reading and from_frame.notes == from_file.notes
    assert "SEER*Stat" in str(from_frame.reading)


def test_too_few_patients_give_a_verdict_and_no_figure(cohort):
    result = oncurve.validate("colorectal", cohort[:3])
    assert result.metrics.empty and result.calibration.empty and result.decision_curve.empty
    assert result.verdict in tags_and_text(result._repr_html_())[1]


def test_predict_takes_a_path_a_mapping_and_settings(cohort, cli, write):
    expected = oncurve.predict("colorectal", cohort.assign(site="colon")).survival_60m
    theirs = cohort.rename(columns={"age": "AgeDx"}).drop(columns="site")
    saved = {"format_version": 1, "tool": "colorectal", "columns": {"age": {"column": "AgeDx"}}}
    said = {"mapping": write(json.dumps(saved), "mapping.json"), "set": {"site": "colon"}}
    for given in (theirs, theirs.to_dict("records"), str(write(theirs.to_csv(index=False)))):
        assert oncurve.predict("colorectal", given, **said).survival_60m.equals(expected)
        assert "age: 'AgeDx'" in str(oncurve.reading("colorectal", given, **said))


def test_a_recalibration_is_the_commands_and_is_kept_only_when_asked(cohort, cli, write, site_home):
    result = oncurve.recalibrate("colorectal", cohort, "ours", era="2015 to 2020")
    figures = oncurve.predict("colorectal", cohort, result.model)
    assert "this very file" in oncurve.validate("colorectal", cohort, result.model).warnings[0]
    assert not oncurve.validate("colorectal", cohort[1:], result.model).warnings
    with pytest.raises(oncurve.InputError, match="not saved yet"):
        result.model.activate()
    assert not site_home.exists()

    file = write(cohort.to_csv(index=False))
    done = cli("recalibrate", "colorectal", file, "--name", "theirs", "--json")
    assert as_json(result) == json.loads(done.stdout.replace('"theirs"', '"ours"'))
    assert figures.survival_60m.equals(oncurve.predict("colorectal", cohort, "theirs").survival_60m)
    ratios = [each.metrics.value["observed_over_expected"] for each in (result.before, result)]
    assert ratios[0] > 1.3 and ratios[1] == pytest.approx(1, abs=0.05)

    result.model.save()
    assert catalogue("colorectal").active == "sweden-us"
    result.model.activate()
    assert oncurve.predict("colorectal", cohort).equals(figures)
    assert history()[0].who.endswith("(Python)")
    assert oncurve.models("colorectal").table.loc[0, ["name", "state"]].tolist() == [
        "ours",
        "active",
    ]


def test_a_model_made_from_an_unsaved_one_has_seen_both_cohorts(cohort):
    first = oncurve.recalibrate("colorectal", cohort[:250], "first").model
    oncurve.recalibrate("colorectal", cohort[250:], "second", first).model.save()
    with reading() as db:
        assert len(stored.learned_from(db, "colorectal", "second")) == 500


def test_a_training_is_the_commands(cli, write, monkeypatch, site_home):
    frame = pd.DataFrame(example(load_model("lung")))[:200].assign(ward=np.arange(200) % 3)
    file = write(frame.to_csv(index=False))
    options = [*quick_options("lung", monkeypatch), "--rule", "minimum", "--ignore", "ward"]
    said = {"bootstraps": 2, "cores": 1, "rule": "minimum", "ignore": "ward"}
    check = oncurve.train("lung", pd.read_csv(file), "ours", check=True, **said)
    result = oncurve.train("lung", pd.read_csv(file), "ours", **said)
    assert not site_home.exists() and "ward" in check.left_out

    command = ["train", "lung", file, "--name", "ours", "--json", *options]
    assert as_json(check) == json.loads(cli(*command, "--check").stdout)
    assert as_json(result) == (printed := json.loads(cli(*command).stdout))
    assert result.metrics.value["c_index"] == printed["c_index"]
    assert oncurve.predict("lung", frame, result.model).equals(
        oncurve.predict("lung", frame, "ours")
    )
    for shown in (repr(result), result._repr_html_(), repr(result.model)):
        assert result.card.basis == "simulated" and result.card.restriction in shown
    exported = write(result.model.export(), "ours.zip")
    assert cli("models", "import", exported, "--name", "again").exit_code == 0


def test_models_are_those_that_the_command_lists(cli):
    listed = [line.split()[:3] for line in cli("models", "list").stdout.splitlines()]
    found = oncurve.models()
    assert found.table[["tool", "name", "basis"]].to_numpy().tolist() == listed
    assert len(found) == len(listed) and "resected" in found and "other" not in found
    for model in found:
        assert {field.name for field in model.card.inputs if not field.optional} <= {
            *model.inputs.index
        }
        assert model.card.title in tags_and_text(model._repr_html_())[1]
        assert model.name in repr(model) and model.name in repr(found)


def test_pgmpy_gets_the_models_own_answer_from_its_network():
    model = oncurve.models("lung")["resected"]
    asked = VariableElimination(model.network(at=24)).query(["survival_24m"], {"stage": "II"})
    ours = oncurve.predict("lung", {"stage": "II"}, model, at=24).survival_24m[0]
    assert asked.get_value(survival_24m="alive") == pytest.approx(ours)
    with pytest.raises(oncurve.InputError, match="has no Bayesian network"):
        oncurve.models("colorectal")["sweden-us"].network()


def test_users_text_stays_text(cohort):
    text = "<img src=x onerror=alert(1)>"
    frame = cohort.rename(columns={"event": text}).assign(**{"<script>": 1})
    result = oncurve.recalibrate("colorectal", frame, "ours", outcome=text, era=text)
    check = oncurve.train("colorectal", frame, "ours", check=True, outcome=text)
    for each in (result, result.model, check):
        tags, shown = tags_and_text(each._repr_html_())
        assert not tags & {"img", "script"} and "onerror" in shown and "<" in shown


@pytest.mark.parametrize(
    ("change", "said", "message"),
    [
        ({}, {"time_units": "days"}, "time_units: this is not one of the keywords sheet, "),
        ({}, {"time_unit": "hours"}, "time_unit: 'hours' is not one of 'days', "),
        ({}, {"at": "soon"}, "at: 'soon' is not a valid float"),
        ({}, {"at": float("nan")}, "at: nan months"),
        ({}, {"outcome": ["event", "sex"]}, "outcome: colorectal has one event"),
        ({}, {"set": {"height": 2}}, "set: 'height=2' must be"),
        ({}, {"sheet": "One"}, "sheet: this applies only if"),
        ({}, {"model": 3}, "model: give a name"),
        ({"event": lambda f: f.event + 1}, {}, "(`event_value`)"),
        ({"fu": 3}, {"time": "fu"}, "(`time_unit`)"),
    ],
)
def test_an_error_names_the_python_argument(cohort, change, said, message):
    with pytest.raises(oncurve.InputError, match=re.escape(message)) as raised:
        oncurve.validate("colorectal", cohort.assign(**change), **said)
    assert "--" not in str(raised.value)


def test_other_unusable_calls(cohort):
    lung = oncurve.models("lung")["resected"]
    for call, message in [
        (lambda: oncurve.validate("colorectal", cohort, lung), "model: resected is for lung"),
        (lambda: oncurve.validate("colorectal", cohort[:0]), "patients: none were given"),
        (lambda: oncurve.validate("colorectal", 5), "patients: give a dict"),
        (lambda: oncurve.validate(cohort, "colorectal"), "tool: give its name"),
        (lambda: oncurve.recalibrate("colorectal", cohort, "sao-paulo"), "name: a model called"),
        (lambda: oncurve.train("lung", cohort, "x", rule="best"), "rule: 'best' is not one of"),
        (lambda: oncurve.train("lung", cohort, "x", seed=-1), "seed: -1 is not in the range"),
        (lambda: oncurve.models("lung")["gail"], "model: 'gail' is not one of"),
        (lung.save, "model: resected is already saved"),
    ]:
        with pytest.raises(oncurve.InputError, match=message):
            call()
