"""Every query and mutation. Tests run each against Shopify's own schema."""

from collections.abc import Mapping
from dataclasses import dataclass, field

_MORE = "pageInfo { hasNextPage endCursor }"
_MONEY = "{ shopMoney { amount } }"
_ERRORS = "userErrors { message }"
_ADDRESS = "defaultEmailAddress { emailAddress marketingState marketingUpdatedAt }"


@dataclass(frozen=True)
class Selection:
    """What is read of one type, from which both its bulk query and its ordinary ones follow.

    An ordinary query may cost 1,000 points, about one for each object that it could return.
    """

    type: str
    fields: str
    at_first: int  # How many a query asks for, at the top or inside their parent.
    lists: Mapping[str, "Selection"] = field(default_factory=dict)

    @property
    def in_bulk(self) -> str:
        lists = (
            f"{name} {{ edges {{ node {{ {of.in_bulk} }} }} }}" for name, of in self.lists.items()
        )
        return " ".join(["id", self.fields, *lists])

    @property
    def in_pages(self) -> str:
        lists = (f"{name}(first: {of.at_first}) {of.page}" for name, of in self.lists.items())
        return " ".join(["id", self.fields, *lists])

    @property
    def page(self) -> str:
        return f"{{ nodes {{ {self.in_pages} }} {_MORE} }}"

    def bulk_query(self, root: str) -> str:
        return f"{{ {root} {{ edges {{ node {{ {self.in_bulk} }} }} }} }}"

    def search_query(self, root: str, sort_key: str) -> str:
        arguments = f"first: {self.at_first}, after: $after, query: $search, sortKey: {sort_key}"
        return f"query($search: String, $after: String) {{ {root}({arguments}) {self.page} }}"

    def by_id_query(self) -> str:
        return f"query($ids: [ID!]!) {{ nodes(ids: $ids) {self._of_type(self.in_pages)} }}"

    def rest_of_list_query(self, name: str) -> str:
        rest = f"{name}(first: 100, after: $after) {self.lists[name].page}"
        return f"query($id: ID!, $after: String) {{ node(id: $id) {self._of_type(rest)} }}"

    def _of_type(self, fields: str) -> str:
        return f"{{ ... on {self.type} {{ {fields} }} }}"


_PHOTO = "alt ... on MediaImage { image { url } }"

PRODUCT = Selection(
    "Product",
    """handle title descriptionHtml vendor productType tags status publishedAt updatedAt isGiftCard
    category { fullName }
    gender: metafield(namespace: "mm-google-shopping", key: "gender") { value }
    ageGroup: metafield(namespace: "mm-google-shopping", key: "age_group") { value }""",
    at_first=4,
    lists={
        "variants": Selection(
            "ProductVariant",
            """sku position price compareAtPrice availableForSale inventoryQuantity inventoryPolicy
            updatedAt inventoryItem { tracked } selectedOptions { name value }""",
            at_first=25,
            lists={"media": Selection("MediaImage", _PHOTO, at_first=1)},
        ),
        "media": Selection("MediaImage", _PHOTO, at_first=15),
        "collections": Selection("Collection", "title", at_first=10),
    },
)
PRODUCT_CHANGE = Selection("Product", "updatedAt", at_first=250)
VARIANT_CHANGE = Selection("ProductVariant", "updatedAt product { id }", at_first=250)
CUSTOMER = Selection("Customer", f"firstName tags {_ADDRESS}", at_first=100)
ORDER = Selection(
    "Order",
    f"""name email processedAt cancelledAt test displayFinancialStatus currencyCode
    customer {{ id }} totalPriceSet {_MONEY} totalRefundedSet {_MONEY}
    totalRefundedShippingSet {_MONEY}""",
    at_first=10,
    lists={
        "lineItems": Selection(
            "LineItem",
            f"""sku title variantTitle quantity currentQuantity variant {{ id }}
            originalTotalSet {_MONEY} discountAllocations {{ allocatedAmountSet {_MONEY} }}""",
            at_first=10,
        )
    },
)

SHOP = """{
    shop { name currencyCode primaryDomain { url } }
    currentAppInstallation { accessScopes { handle } }
}"""
# It reads one address of each kind, which Shopify allows only to apps with access to such data.
SAMPLES = f"""{{
    productsCount(limit: null) {{ count }}
    customersCount(limit: null) {{ count }}
    ordersCount(limit: null) {{ count }}
    products(first: 5) {{ nodes {{ title }} }}
    customers(first: 1) {{ nodes {{ firstName {_ADDRESS} }} }}
    orders(first: 1) {{ nodes {{ email }} }}
}}"""
PRODUCT_COUNT = "{ productsCount(limit: null) { count } }"

START_BULK = f"""mutation($query: String!) {{
    bulkOperationRunQuery(query: $query) {{ bulkOperation {{ id }} {_ERRORS} }}
}}"""
BULK_STATUS = "query($id: ID!) { bulkOperation(id: $id) { status errorCode rootObjectCount url } }"

WEBHOOKS = (
    "query($uri: String!) { webhookSubscriptions(first: 100, uri: $uri) { nodes { id topic } } }"
)
ADD_WEBHOOK = f"""mutation($topic: WebhookSubscriptionTopic!, $uri: String!) {{
    webhookSubscriptionCreate(topic: $topic, webhookSubscription: {{uri: $uri}}) {{ {_ERRORS} }}
}}"""
REMOVE_WEBHOOK = f"mutation($id: ID!) {{ webhookSubscriptionDelete(id: $id) {{ {_ERRORS} }} }}"

FIND_CUSTOMER = f"""query($by: CustomerIdentifierInput!) {{
    customerByIdentifier(identifier: $by) {{ {CUSTOMER.in_pages} }}
}}"""
ADD_CUSTOMER = (
    f"mutation($input: CustomerInput!) {{ customerCreate(input: $input) {{ {_ERRORS} }} }}"
)
SET_CONSENT = f"""mutation($input: CustomerEmailMarketingConsentUpdateInput!) {{
    customerEmailMarketingConsentUpdate(input: $input) {{ {_ERRORS} }}
}}"""
