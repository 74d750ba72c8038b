"""Read a file of customers or of orders, unless it seems to be of the other kind."""

import shlex
from pathlib import Path

from core.mappings import recall_mapping, remember_mapping
from core.tables.columns import guess_columns, header_key
from core.tables.limits import FEW_COLUMNS, Limits
from core.tables.problems import WrongKind
from core.tables.rows import require_column
from stylist.customers.files.customer_file import CustomerFile
from stylist.customers.files.customer_formats import CUSTOMERS
from stylist.customers.files.layout import Choices, Layout
from stylist.customers.files.order_file import OrderFile
from stylist.customers.files.order_formats import ORDERS
from stylist.customers.files.rating_file import RatingFile
from stylist.customers.files.table_file import TableFile
from stylist.customers.models import CustomerUpload

Kind = CustomerUpload.Kind
ORDER_LIMITS = Limits(rows=1_200_000)
KINDS = {Kind.CUSTOMERS.value: CUSTOMERS, Kind.ORDERS.value: ORDERS}


class Reader:
    """Choices of columns are remembered for the next file of this kind with the same headers."""

    def __init__(self, path: Path, kind: str, choices: Choices) -> None:
        self._path, self._kind = path, kind
        self.layout = Layout(path, KINDS[kind], choices)
        self._headers = [kind, *self.layout.preview.columns]
        # Files without headers have nothing in common but their width.
        remembered = {} if self.layout.is_headerless else recall_mapping(self._headers)
        self.recalled = {f: c for f, c in remembered.items() if f not in self.layout.chosen}
        if self.recalled:
            choices = choices._replace(columns=self.recalled | self.layout.chosen)
            self.layout = Layout(path, KINDS[kind], choices)

    def read(self) -> TableFile:
        layout = self.layout
        file: TableFile
        if self._kind == Kind.CUSTOMERS:
            self._refuse_a_file_of_orders()
            file = CustomerFile(layout)
        else:
            self._refuse_a_list_of_customers()
            if "liked" in layout.columns:
                file = RatingFile(layout.read(FEW_COLUMNS), layout.choices)
            else:
                file = OrderFile(layout.read(ORDER_LIMITS), layout.choices)
        if layout.format.name:
            file.notes.append(f"The file has the columns of {layout.format.name}’s export.")
        return file

    def remember(self) -> None:
        if self.layout.chosen:
            remember_mapping(headers=self._headers, mapping=self.layout.chosen)

    def _refuse_a_file_of_orders(self) -> None:
        email = self.layout.columns.get("email")
        if not email or "email" in self.layout.chosen:
            return
        as_orders = Layout(self._path, ORDERS, self.layout.choices._replace(columns={})).columns
        signs = [as_orders[name] for name in ("sku", "name", "order") if name in as_orders]
        if signs := [column for column in signs if header_key(column) != "name"]:
            raise WrongKind(
                f"This looks like a file of orders: it has the column “{signs[0]}”.",
                "Nothing was changed. Give it to import_feedback. To take only its customers, "
                f"give --map {shlex.quote(f'email={email}')}",
            )

    def _refuse_a_list_of_customers(self) -> None:
        preview, fields = self.layout.preview, self.layout.columns.keys()
        if fields & {"sku", "name", "variant_id"}:
            return
        as_customers = guess_columns(preview, CUSTOMERS.fields)
        tells_of_people = len(as_customers) > 1 or len(preview.columns) == 1
        if "email" in fields and tells_of_people and not fields & {"order", "quantity"}:
            raise WrongKind(
                "This looks like a list of customers: it has no sku or name column.",
                "Nothing was changed. Give it to import_shoppers, or name the column with "
                "--map sku=COLUMN",
            )
        require_column(preview, self.layout.columns, "sku", "name")
