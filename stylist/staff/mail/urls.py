from django.urls import path

from stylist.staff.mail import preview_page, views, writing_page

urlpatterns = [
    path("mail/", views.mailing_list, name="staff_mailings"),
    path("mail/<int:pk>/", views.mailing_page, name="staff_mailing"),
    path("mail/<int:pk>/control/", views.control_mailing, name="staff_mailing_control"),
    path("mail/schedule/", views.change_schedule, name="staff_mail_schedule"),
    path("mail/rules/", views.change_rules, name="staff_mail_rules"),
    path("mail/write/", writing_page.write, name="staff_mail_write"),
    path("mail/hold/", views.release_hold, name="staff_mail_release"),
    path("mail/preview/", preview_page.preview, name="staff_mail_preview"),
    path("mail/preview/body/", preview_page.preview_body, name="staff_mail_preview_body"),
    path("mail/test/", preview_page.test_status, name="staff_mail_test"),
    path("mail/invitations/", views.invitations, name="staff_invitations"),
]
