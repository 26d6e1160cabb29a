import streamlit as st

from core.paths import ROOT
from core.tools.tool import all_tools
from core.workflows.catalogue import load_model
from pages.widgets import session
from pages.widgets.text import plain

st.title("Oncurve")
st.write(
    "Survival curves and what-ifs for the consultation. Every figure says which patients it comes "
    "from. Nothing that you enter is stored, or leaves this server."
)

with st.container(horizontal=True):
    for tool in all_tools().values():
        card = load_model(tool.name).card
        page = ROOT / "pages" / f"{tool.folder}.py"
        with st.container(border=True, width=420, height="stretch"):
            st.header(tool.title)
            st.write(tool.question)
            st.caption(plain(f"From {card.population} ({card.era})."))
            with st.container(horizontal=True):
                if st.button("Enter a patient", key=f"open-{tool.name}", type="primary"):
                    session.new_patient()
                    st.switch_page(page)
                if st.button("See an example", key=f"example-{tool.name}"):
                    session.new_patient()
                    session.choose_model(tool.name, card.name)
                    session.load_example(tool.name, card.examples[0])
                    st.switch_page(page)
