from django.urls import path

from stylist.staff.batches import feed_page, review, uploads, vocabulary

app_name = "batches"

urlpatterns = [
    path("uploads/", uploads.uploads, name="list"),
    path("uploads/template.csv", uploads.template, name="template"),
    path("uploads/catalogue.csv", uploads.export, name="export"),
    path("uploads/<int:pk>/", review.detail, name="detail"),
    path("uploads/<int:pk>/progress/", review.progress, name="progress"),
    path("uploads/<int:pk>/columns/", review.columns, name="columns"),
    path("uploads/<int:pk>/address/", review.address, name="address"),
    path("uploads/<int:pk>/publish/", review.publish, name="publish"),
    path("uploads/<int:pk>/discard/", review.discard, name="discard"),
    path("uploads/<int:pk>/problems.csv", review.problems, name="problems"),
    path("uploads/entries/<int:pk>/", review.correct, name="correct"),
    path("vocabulary/", vocabulary.vocabulary, name="vocabulary"),
    path("vocabulary/<int:pk>/", vocabulary.term, name="term"),
    path("feed/", feed_page.feed, name="feed"),
    path("feed/read/", feed_page.read_feed_now, name="read_feed"),
    path("feed/remove/", feed_page.remove_feed, name="remove_feed"),
]
