"""The calls under /api/v1/. Their docstrings appear on the API's page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Query
from ninja.errors import AuthenticationError, HttpError, ValidationError

from catalog.models import Garment
from catalog.photos.storage import photo_url
from recommender.feedback import record_feedback, undo_feedback
from recommender.models import Origin, Shopper, Verdict
from recommender.suggestions import Suggestion
from stylist.api import lists, schemas
from stylist.api.callers import CallsAMinute, CustomerToken, Key, ShopifyProxy
from stylist.api.customer_proofs import NotProved, ProvenCustomer, shopper_at
from stylist.api.garment_codes import find_garment
from stylist.api.origins import own_origin
from stylist.api.schemas import Garments, ListedGarment, Problem, Recorded
from stylist.shop.links import Sizes, sizes_for_links
from stylist.web.request import Request

api = NinjaAPI(
    title="Stylist API",
    version="1",
    description="Picks, similar garments, looks and search, for the shop's own pages and programs.",
    openapi_url=None,
    throttle=CallsAMinute(),
)


def _answers(*problems: int, success: type = Garments) -> dict[int, type]:
    return {200: success} | dict.fromkeys(sorted((*problems, 422, 429)), Problem)


@api.get("similar", response=_answers(404))
def similar(request: Request, query: Query[schemas.SimilarQuery]) -> Garments:
    """Other products that are like a garment, from its own department."""
    garment = _garment(query.sku, query.variant)
    return _listed(request, lists.similar_to(garment, count=query.count))


@api.get("looks", response=_answers(404))
def looks(request: Request, query: Query[schemas.GarmentQuery]) -> Garments:
    """The pieces to wear with a garment. The list is empty if the shop has none."""
    return _listed(request, lists.look_around(_garment(query.sku, query.variant)))


@api.get("search", response=_answers())
def search(request: Request, query: Query[schemas.SearchQuery]) -> Garments:
    """The garments that fit some words, best first."""
    return _listed(request, lists.found_by(query.q, count=query.count))


@api.get("trending", response=_answers())
def trending(request: Request, query: Query[schemas.TrendingQuery]) -> Garments:
    """Fast and best sellers that at least five people bought, and after them the newest."""
    return _listed(request, lists.trending_in(query.department, count=query.count))


@api.post("picks", auth=Key(), response=_answers(400, 401, 404))
def picks(request: Request, body: schemas.PicksBody) -> Garments:
    """A shopper's picks, as on their “For you” page. Nothing is recorded."""
    return _picks(request, _shopper(body.email), body.count)


@api.post("feedback", auth=Key(), response=_answers(400, 401, 404, success=Recorded))
def feedback(request: Request, body: schemas.FeedbackBody) -> dict[str, Any]:
    """Record a shopper's verdict on a garment. Their picks follow at once."""
    shopper, garment = _shopper(body.email), _garment(body.sku)
    if body.verdict == "undo":
        undo_feedback(shopper=shopper, garment=garment)
    else:
        verdict = Verdict[body.verdict.upper()]
        record_feedback(shopper=shopper, garment=garment, verdict=verdict, origin=Origin.BROWSE)
    standing = shopper.feedback.filter(garment=garment).first()
    return {"sku": garment.sku, "verdict": standing and Verdict(standing.verdict).name.lower()}


@api.get("customer/picks", auth=CustomerToken(), response=_answers(401))
def customer_picks(request: Request, query: Query[schemas.TrendingQuery]) -> Garments:
    """The picks of the customer whom the token names, or what is trending if they are new to us."""
    return _for_customer(request, query)


@api.get("shopify/picks", auth=ShopifyProxy(), response=_answers(401))
def shopify_picks(request: Request, query: Query[schemas.TrendingQuery]) -> Garments:
    """The same, for the customer whom Shopify's app proxy names."""
    return _for_customer(request, query)


def _for_customer(request: Request, query: schemas.TrendingQuery) -> Garments:
    customer: ProvenCustomer = request.auth  # type: ignore[attr-defined]
    if customer.shopper:
        return _picks(request, customer.shopper, query.count)
    return _listed(request, lists.trending_in(query.department, count=query.count))


def _garment(code: str, variant_id: str = "") -> Garment:
    if garment := find_garment(code, variant_id=variant_id):
        return garment
    raise HttpError(404, "No garment has that sku or handle.")


def _shopper(email: str) -> Shopper:
    if shopper := shopper_at(email):
        return shopper
    raise HttpError(404, "No shopper has that address.")


def _picks(request: Request, shopper: Shopper, count: int) -> Garments:
    suggestions = lists.picks_for(shopper, count=count)
    sizes = sizes_for_links([shopper.pk], (garment for garment, _ in suggestions))
    return _listed(request, suggestions, sizes.get(shopper.pk))


def _listed(
    request: Request, suggestions: list[Suggestion], sizes: Sizes | None = None
) -> Garments:
    site = own_origin(request)
    garments = [
        ListedGarment(
            sku=garment.sku,
            name=garment.name,
            price=None if garment.price is None else float(garment.price),
            link=request.shop.link_to(garment, "embed", sizes=sizes),
            photo=site + photo_url(garment.cover, "card") if garment.cover else "",
            reason=reason,
        )
        for garment, reason in suggestions
    ]
    return Garments(garments=garments)


@api.exception_handler(NotProved)
@api.exception_handler(AuthenticationError)
def refuse(request: HttpRequest, error: Any) -> HttpResponse:
    usual = "The Authorization header must be `Bearer`, and a key or token that is still valid."
    detail = str(error) if isinstance(error, NotProved) else usual
    response = api.create_response(request, {"detail": detail}, status=401)
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(ValidationError)
def name_bad_input(request: HttpRequest, error: Any) -> HttpResponse:
    detail = " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors)
    return api.create_response(request, {"detail": detail}, status=422)


urlpatterns = api.urls[0]
