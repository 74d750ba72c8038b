from django.urls import include, path

from stylist.staff import (
    colleagues,
    collection_rules,
    home,
    looks,
    mail_tool,
    photo_tags,
    shop_details,
)

urlpatterns = [
    path("", home.home, name="staff_home"),
    path("checklist/<slug:step>/", home.tick, name="staff_tick"),
    path("shop/", shop_details.details, name="staff_shop"),
    path("colleagues/", colleagues.colleague_list, name="staff_colleagues"),
    path("colleagues/<int:pk>/", colleagues.change_role, name="staff_colleague_role"),
    path("looks/", looks.looks, name="staff_looks"),
    path("looks/new/", looks.build_look, name="staff_build_look"),
    path("looks/<int:pk>/delete/", looks.delete_look, name="staff_delete_look"),
    path("collections/", collection_rules.rule_list, name="staff_collection_rules"),
    path(
        "collections/<int:pk>/remove/",
        collection_rules.remove_rule,
        name="staff_remove_collection_rule",
    ),
    path("picks/", mail_tool.page, name="staff_mail_tool"),
    path("picks/picks.csv", mail_tool.download, name="staff_mail_tool_download"),
    path("tags/", photo_tags.queue, name="staff_tags"),
    path("tags/model/", photo_tags.model_status, name="staff_model"),
    path("tags/model/retry/", photo_tags.retry, name="staff_model_retry"),
    path("tags/<int:pk>/<slug:attribute>/", photo_tags.settle, name="staff_settle_tag"),
    path("", include("stylist.staff.batches.urls")),
    path("", include("stylist.staff.customers.urls")),
    path("", include("stylist.staff.embed.urls")),
    path("", include("stylist.staff.labels.urls")),
    path("", include("stylist.staff.mail.urls")),
    path("", include("stylist.staff.results.urls")),
    path("", include("stylist.staff.store.urls")),
]
