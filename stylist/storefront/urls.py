from django.urls import path

from stylist.storefront import browse, for_you, garment, preferences, sheet, style, verdicts

urlpatterns = [
    path("", for_you.home, name="home"),
    path("for-you/", for_you.for_you, name="for_you"),
    path("pick/", sheet.resume, name="sheet"),
    path("pick/<int:number>/", sheet.page, name="sheet_page"),
    path("rate/", verdicts.rate, name="rate"),
    path("rate/<int:pk>/", verdicts.answer, name="rate_answer"),
    path("browse/", browse.browse, name="browse"),
    path("garments/<int:pk>/", garment.garment, name="garment"),
    path("garments/<int:pk>/verdict/", verdicts.give_verdict, name="give_verdict"),
    path("you/", style.your_style, name="your_style"),
    path("you/picks/", verdicts.picks, name="picks"),
    path("you/settings/", preferences.preferences, name="settings"),
    path("you/settings/rules/", preferences.change_rules, name="change_rules"),
]
