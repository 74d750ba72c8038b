"""The customer import page's question about mail."""

from datetime import date

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.formats import date_format

from stylist.customers.files.customer_file import NOT_SUBSCRIBED, SUBSCRIBED
from stylist.customers.models import CustomerUpload, Subscription
from stylist.customers.uploads import confirm_upload
from stylist.mail.delivery.rate_limits import ramp_limits, set_ramp
from stylist.mail.weekly_schedule import next_weekly_time
from stylist.shop.models import Shop


class ImportMailForm(forms.Form):
    weekly = forms.ChoiceField(
        label="When do they start getting the weekly mail?",
        help_text=(
            "This is for those whom the file newly subscribes, and holds for new arrivals too. "
            "Anyone who signs in starts then. You can start the rest later on the Mail page."
        ),
        initial="not_yet",
        required=False,
        widget=forms.RadioSelect,
    )
    weekly_from = forms.DateField(
        label="If not yet, start them on (optional)",
        required=False,
        widget=forms.DateInput({"type": "date"}),
    )
    ramp_days = forms.TypedChoiceField(
        label="Is your sending address new to bulk mail?",
        help_text=(
            "A sudden flood from a new sender is taken for spam. "
            "Ramping up starts with a few mails a day, and doubles that each day."
        ),
        choices=[("", "No"), (3, "Ramp up over 3 days"), (7, "Ramp up over 7 days")],
        coerce=int,
        initial="",
        required=False,
        widget=forms.RadioSelect,
    )

    def __init__(self, data: QueryDict | None = None, *, shop: Shop) -> None:
        super().__init__(data)
        self.today = timezone.localdate(timezone=shop.zone)
        self.fields["weekly_from"].widget.attrs["min"] = self.today
        next_time = next_weekly_time(shop)
        when = (
            date_format(next_time.astimezone(shop.zone), "l j F") if next_time else "once it is on"
        )
        self.fields["weekly"].choices = [  # type: ignore[attr-defined]
            ("not_yet", "Not yet"),
            ("next", f"With the next one, {when}"),
        ]

    def clean_weekly_from(self) -> date | None:
        day = self.cleaned_data["weekly_from"]
        if day and day < self.today:
            raise forms.ValidationError("The day for the weekly mail to start is in the past.")
        if day and self.cleaned_data.get("weekly") == "next":
            raise forms.ValidationError("Choose either the next weekly mail or a later day.")
        return day

    def confirm(self, upload: CustomerUpload, *, vouched: bool) -> None:
        answers = self.cleaned_data
        is_pending = upload.state == CustomerUpload.State.REVIEW and upload.can_be_imported
        if answers["ramp_days"] and is_pending:
            set_ramp(limits=ramp_limits(shoppers=_list_size(upload), days=answers["ramp_days"]))
        later = answers["weekly_from"] or Subscription.NO_DAY_SET
        picks_from = None if answers["weekly"] == "next" else later
        confirm_upload(upload=upload, vouched=vouched, picks_from=picks_from)


def _list_size(upload: CustomerUpload) -> int:
    """The file's subscribers, or the shop's present ones if they are more."""
    counts = dict(upload.counts)
    # A file with no consent column shows nobody as subscribed until staff vouch for it.
    imported = counts.get(SUBSCRIBED) or counts.get(NOT_SUBSCRIBED, 0)
    return max(imported, Subscription.objects.subscribed().count())
