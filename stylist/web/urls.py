from django.urls import path, re_path

from catalog.photos.storage import PHOTO_PATH
from stylist.web import assets

urlpatterns = [
    re_path(r"^accent/(?P<colour>[0-9a-fA-F]{6})\.css$", assets.accent, name="shop_accent"),
    path("logo/<slug:version>.png", assets.logo, name="shop_logo"),
    re_path(rf"^{PHOTO_PATH.pattern}$", assets.photo, name="photo"),
]
