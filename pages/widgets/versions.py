"""The controls of the Models page."""

from collections.abc import Sequence

import streamlit as st

from core.models.model import Model
from core.reports.about import about_page, about_panel
from core.workflows import versions
from core.workflows.catalogue import Catalogue
from core.workflows.exchange import export_model, import_model

from . import once
from .components import show_document
from .site import act
from .text import plain
from .user import who


def active_model(found: Catalogue) -> None:
    tool = found.tool
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Active: **{plain(found.active)}**", width="content")
        earlier = versions.rollback_target(tool)
        # The key names the step, so that a click never undoes somebody else's later activation.
        if earlier and once.button(plain(f"Roll back to {earlier}"), key=f"back-{found.active}"):
            act(lambda: f"Rolled back: {versions.roll_back(tool, who())} is active.")


def one_model(found: Catalogue, models: Sequence[Model]) -> None:
    by_name = {model.card.name: model for model in models}
    names = sorted(by_name, key=lambda name: name not in found.stored)
    newest = next((name for name in reversed(found.stored) if name in by_name), names[0])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Model", names, names.index(newest), key=f"version-{found.tool}-{newest}", width=320
        )
        _buttons(found, by_name[name])
    if reason := found.waiting(name):
        st.info(plain(f"This candidate from the case base waits for approval. {reason}"))
    show_document("version", about_panel(by_name[name].card))


def _buttons(found: Catalogue, model: Model) -> None:
    tool, name, is_simulated = found.tool, model.card.name, model.card.basis == "simulated"

    def activate() -> str:
        versions.activate(tool, name, who())
        return f"{name} is now active."

    def remove() -> str:
        versions.remove_model(tool, name, who())
        return f"Removed {name}."

    if once.button(
        "Activate",
        key=f"activate-{tool}-{name}",
        type="primary",
        disabled=is_simulated or name == found.active,
        help="A model of simulated patients cannot be active." if is_simulated else None,
    ):
        act(activate)
    st.download_button(
        "Export",
        lambda: export_model(model),
        f"{tool}-{name}.zip",
        "application/zip",
        help="One file for another site to import. It holds no patient rows.",
        on_click="ignore",
    )
    st.download_button(
        "Save its report",
        lambda: about_page(model.card),
        f"{tool}-{name}.html",
        "text/html",
        on_click="ignore",
    )
    if name in found.stored and name != found.active:
        with st.popover("Remove", key=f"ask-remove-{tool}-{name}"):
            if once.button(plain(f"Delete {name} for good"), key=f"remove-{tool}-{name}"):
                act(remove)


def import_form(tool: str) -> None:
    with st.form("import", border=False, width=640):
        file = st.file_uploader("A model that Oncurve exported", "zip")
        name = st.text_input("Name", placeholder="The name that it was exported with")
        st.caption("It is checked, can run no code, and is not activated.")
        if once.button("Import the model", submits=True):
            if file is None:
                st.error("Choose a file first.")
                return

            def keep() -> str:
                card = import_model(file.name, file.getvalue(), who(), name.strip(), tool)
                return f"Imported {card.name}. Validate it on your patients before you activate it."

            act(keep)
