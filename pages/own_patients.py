import streamlit as st

from core.workflows.catalogue import catalogue
from pages.widgets.analyst.load_dataset import load_dataset_step
from pages.widgets.analyst.recalibrate import recalibrate_step
from pages.widgets.analyst.retrain import retrain_step
from pages.widgets.analyst.score import score_step
from pages.widgets.analyst.validate import validate_step
from pages.widgets.jobs import show_jobs
from pages.widgets.site import choose_model, choose_tool

STEPS = {
    "Score": score_step,
    "Validate": validate_step,
    "Recalibrate": recalibrate_step,
    "Retrain": retrain_step,
}

st.title("Your own patients")
st.write(
    "Is a model right for your patients? Bring a file to find out, and to fix it if it is not. "
    "The file stays in memory, and is not stored."
)
with st.container(horizontal=True):
    tool = choose_tool()
    model = choose_model(catalogue(tool.name))

st.header("1. Bring a file")
with st.container():
    dataset = load_dataset_step(model, f"own-{tool.name}")

with st.container():
    if dataset:
        st.header("2. Use it")
        tabs = st.tabs(list(STEPS), key="own-step", on_change="rerun")
        for tab, step in zip(tabs, STEPS.values(), strict=True):
            if tab.open:
                with tab:
                    step(model, dataset)

show_jobs(tool.name, from_cases=False)
