from django.urls import include, path

from recommender.models import Verdict
from stylist.storefront import (
    browse,
    counted_links,
    for_you,
    garment,
    mail_links,
    preferences,
    search,
    sheet_pages,
    since_last_visit,
    style,
    verdicts,
)

urlpatterns = [
    path("", for_you.home, name="home"),
    path("for-you/", for_you.for_you, name="for_you"),
    path("for-you/seen/", since_last_visit.seen, name="for_you_seen"),
    path("pick/", sheet_pages.resume, name="sheet"),
    path("pick/<int:number>/", sheet_pages.page, name="sheet_page"),
    path("rate/", verdicts.rate, name="rate"),
    path("rate/<int:pk>/", verdicts.answer, name="rate_answer"),
    path("browse/", browse.browse, name="browse"),
    path("garments/<int:pk>/", garment.garment, name="garment"),
    path("garments/<int:pk>/verdict/", verdicts.give_verdict, name="give_verdict"),
    path("you/", style.your_style, name="your_style"),
    path("you/picks/", verdicts.picks, name="picks"),
    path("you/verdicts.json", verdicts.all_verdicts, name="verdicts"),
    path("you/settings/", preferences.preferences, name="settings"),
    path("you/settings/rules/", preferences.change_rules, name="change_rules"),
    path("search/", search.search, name="search"),
    path("garments/<int:pk>/similar/", search.more_like_this, name="more_like_this"),
    # Mail that has been sent links here for good: these five paths must never change.
    path("m/<token>/shop/<int:garment_id>/", counted_links.to_shop, name="mail_shop"),
    path("m/<token>/open/<slug:page>/", counted_links.to_page, name="mail_page"),
    path("m/<token>/unsubscribe/", mail_links.unsubscribe, name="unsubscribe"),
    path(
        "m/<token>/like/<int:garment_id>/",
        mail_links.give_verdict,
        {"verdict": Verdict.LIKED},
        name="mail_like",
    ),
    path(
        "m/<token>/dislike/<int:garment_id>/",
        mail_links.give_verdict,
        {"verdict": Verdict.DISLIKED},
        name="mail_dislike",
    ),
    path("", include("stylist.storefront.account.urls")),
    path("", include("stylist.storefront.outfits.urls")),
    path("", include("stylist.storefront.own_photos.urls")),
    path("", include("stylist.storefront.visitors.urls")),
]
