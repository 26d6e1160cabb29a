"""Lung files, and the SEER variables that are particular to the lung."""

from ...models.card import Card
from ...patients.seer_listing import TNM, Variable, by_surgery_code, histology
from ...patients.table import Table
from ...patients.topography import without_other_sites
from ..layout import Layout


class LungLayout(Layout):
    seer_variables = (
        *TNM,
        histology(of_lung=True, note="adenosquamous and unspecified non-small cell are other"),
        Variable(
            "surgery",
            by_surgery_code({(0, 19): "no", (20, 80): "yes"}),
            "yes for codes 20 to 80, and no for none or for local destruction",
        ),
    )

    def decoded(self, card: Card, table: Table) -> Table:
        return without_other_sites(table, "C33|C34", "the lung")


LAYOUT = LungLayout()
