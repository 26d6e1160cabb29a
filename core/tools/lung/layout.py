"""Lung files, in which cancers of other sites get no figure."""

from ...models.card import Card
from ...patients.table import Table
from ...patients.topography import without_other_sites
from ..layout import Layout


class LungLayout(Layout):
    def decoded(self, card: Card, table: Table) -> Table:
        return without_other_sites(table, "C33|C34", "the lung")


LAYOUT = LungLayout()
