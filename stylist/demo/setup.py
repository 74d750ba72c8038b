"""Fill the demo shop, through the same functions that a real shop's staff would use."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.utils.crypto import salted_hmac

from catalog.links import move_links
from recommender.outfits.looks import import_looks
from recommender.outfits.retrain import retrain_outfits
from recommender.refit import refit_taste
from stylist.accounts.models import User
from stylist.accounts.staff_logins import create_staff
from stylist.demo.shoppers import SHOPPER_EMAIL, add_sample_shoppers
from stylist.demo.simulation import simulate_past
from stylist.publishing.publish_and_mail import import_catalogue
from stylist.shop.models import Shop

STAFF_EMAIL = "staff@example.com"
ARRIVALS = settings.DATA_DIR / "new-arrivals.zip"
PRETEND_SHOP = f"{settings.STYLIST_URL}/demo/shop/"


def set_up_demo(*, say: Callable[[str], None]) -> None:
    """Do whatever an earlier run left undone."""
    if not ARRIVALS.exists():
        say("Drawing the demo shop’s garments. This takes about half a minute, once.")
        _fill_shop()
    # The demo may be on another port than last time.
    if (website := Shop.current().website).endswith("/demo/shop/"):
        move_links(old_address=website, new_address=PRETEND_SHOP)
        Shop.change(website=PRETEND_SHOP)


def demo_logins() -> list[tuple[str, str, str]]:
    """Each role, address and password."""
    return [
        ("Shopper", SHOPPER_EMAIL, _password(SHOPPER_EMAIL)),
        ("Staff", STAFF_EMAIL, _password(STAFF_EMAIL)),
    ]


def _fill_shop() -> None:
    from stylist.demo import collection

    Shop(
        pk=1,
        name="Linden & Loom",
        website=PRETEND_SHOP,
        reply_to="hello@shop.example",
        postal_address="1 Example Street, Exampleton",
    ).save()
    create_staff(email=STAFF_EMAIL, password=_password(STAFF_EMAIL))
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        stock, arrivals = Path(scratch, "opening-stock"), Path(scratch, "new-arrivals")
        import_catalogue(path=collection.write_opening_stock(stock))
        collection.write_looks(looks := Path(scratch, "looks.csv"))
        import_looks(path=looks)
        retrain_outfits()
        add_sample_shoppers()
        shopper = User.objects.get(email=SHOPPER_EMAIL)
        shopper.set_password(_password(SHOPPER_EMAIL))
        shopper.save()
        simulate_past()
        refit_taste()
        collection.write_new_arrivals(arrivals)
        # This comes last, so the file's presence says that the shop is complete.
        Path(shutil.make_archive(str(arrivals), "zip", arrivals)).replace(ARRIVALS)


def _password(email: str) -> str:
    """Derived from this demo's own random key, so that every run can print it again."""
    return salted_hmac("demo.password", email).hexdigest()[:14]
