from django.urls import path

from stylist.search import review, searching, wardrobe

urlpatterns = [
    path("search/", searching.search, name="search"),
    path("garments/<int:pk>/similar/", searching.more_like_this, name="more_like_this"),
    path("you/photos/", wardrobe.wardrobe, name="wardrobe"),
    path("you/photos/<int:pk>.jpg", wardrobe.picture, name="own_photo"),
    path("you/photos/<int:pk>/untag/", wardrobe.untag, name="untag_own_photo"),
    path("you/photos/<int:pk>/remove/", wardrobe.remove, name="remove_own_photo"),
    path("staff/tags/", review.queue, name="staff_tags"),
    path("staff/tags/model/", review.model_status, name="staff_model"),
    path("staff/tags/model/retry/", review.retry, name="staff_model_retry"),
    path("staff/tags/<int:pk>/", review.settle, name="staff_settle_tag"),
]
