from django.urls import path

from stylist.staff.batches import batch_pages, feed_page, upload_page, vocabulary_pages

app_name = "batches"

urlpatterns = [
    path("uploads/", upload_page.uploads, name="list"),
    path("uploads/template.csv", upload_page.template, name="template"),
    path("uploads/catalogue.csv", upload_page.export, name="export"),
    path("uploads/<int:pk>/", batch_pages.detail, name="detail"),
    path("uploads/<int:pk>/progress/", batch_pages.progress, name="progress"),
    path("uploads/<int:pk>/columns/", batch_pages.columns, name="columns"),
    path("uploads/<int:pk>/encoding/", batch_pages.encoding, name="encoding"),
    path("uploads/<int:pk>/address/", batch_pages.address, name="address"),
    path("uploads/<int:pk>/publish/", batch_pages.publish, name="publish"),
    path("uploads/<int:pk>/discard/", batch_pages.discard, name="discard"),
    path("uploads/<int:pk>/problems.csv", batch_pages.problems, name="problems"),
    path("uploads/entries/<int:pk>/", batch_pages.correct, name="correct"),
    path("vocabulary/", vocabulary_pages.vocabulary, name="vocabulary"),
    path("vocabulary/<int:pk>/", vocabulary_pages.term, name="term"),
    path("feed/", feed_page.feed, name="feed"),
    path("feed/read/", feed_page.read_feed_now, name="read_feed"),
    path("feed/offer-again/", feed_page.offer_again, name="offer_again"),
    path("feed/remove/", feed_page.remove_feed, name="remove_feed"),
]
