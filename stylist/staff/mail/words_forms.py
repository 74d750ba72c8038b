"""The forms in which staff write a mailing."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from catalog.labels.shown import current_labels
from catalog.models import Garment
from catalog.photos import BadPhoto, store_photo
from stylist.customers.models import Customer
from stylist.mail.kinds.campaign import COLUMNS, garments_in
from stylist.mail.models import Mailing
from stylist.staff.listed_values import Counted, commonest, counted_values, is_long, spelling_in

Grouping = Mailing.Grouping

FURTHEST_AHEAD = timedelta(days=366)


class WordsForm(forms.ModelForm):
    new_banner = forms.FileField(
        label="Banner (optional)",
        required=False,
        help_text="A wide picture for the top. Some mail apps hide it, so say it in words too.",
        widget=forms.FileInput({"accept": "image/*"}),
    )
    remove_banner = forms.BooleanField(label="Remove the present banner", required=False)

    field_order = [
        *("garments", "typed_group", "customer_tag", "typed_tag", "subject", "introduction"),
        *("new_banner", "remove_banner", "send_at"),
    ]

    class Meta:
        model = Mailing
        fields = ["subject", "introduction", "send_at"]
        labels = {"introduction": "Introduction (optional)", "send_at": "Send time (optional)"}
        help_texts = {
            "subject": "It is the heading too. Left blank, both are Stylist’s usual ones.",
            "introduction": "A few lines of plain text. We greet by first name where we know it.",
        }
        widgets = {
            "introduction": forms.Textarea({"rows": 5}),
            "send_at": forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        zone = timezone.get_current_timezone_name().replace("_", " ")
        self.fields["send_at"].help_text = f"In the shop’s time zone, {zone}."
        if self.instance.kind == Mailing.Kind.WEEKLY or self.instance.has_started:
            del self.fields["send_at"]
        if not self.instance.banner:
            del self.fields["remove_banner"]

    def clean_new_banner(self) -> str:
        upload = self.cleaned_data["new_banner"]
        try:
            return store_photo(upload) if upload else ""
        except BadPhoto as error:
            raise forms.ValidationError(str(error)) from error

    def clean_send_at(self) -> datetime | None:
        send_at, now = self.cleaned_data["send_at"], timezone.now()
        if send_at and send_at <= now:
            raise forms.ValidationError(
                "That time has passed. To send it at once, leave this empty."
            )
        if send_at and send_at > now + FURTHEST_AHEAD:
            raise forms.ValidationError("That is more than a year from now.")
        return send_at

    def values(self) -> dict[str, Any]:
        """By the mailing's fields."""
        values = dict(self.cleaned_data)
        banner, removes = values.pop("new_banner"), values.pop("remove_banner", False)
        return values | ({"banner": banner} if banner or removes else {})


class CampaignForm(WordsForm):
    garments = forms.ChoiceField(
        label="Choose from",
        help_text="Each shopper gets their own best six of these, within their sizes and limits.",
    )
    typed_group = forms.CharField(
        label="Or type a tag or collection that is not listed", required=False
    )
    customer_tag = forms.ChoiceField(label="Send to", required=False)
    typed_tag = forms.CharField(label="Or type a customers’ tag that is not listed", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        draft, subject = self.instance, self.fields["subject"]
        subject.required, subject.help_text = True, "It is the heading too."
        self.initial["garments"] = f"{draft.grouping}:{draft.group_name}"
        self.initial["customer_tag"] = draft.customer_tag
        self._groups = _count_groups(draft)
        self._tags = counted_values(Customer.objects.all(), "tags", kept=[draft.customer_tag])
        self.fields["garments"].choices = _garment_choices(self._groups, draft)  # type: ignore[attr-defined]
        self.fields["customer_tag"].choices = [  # type: ignore[attr-defined]
            ("", "Everyone whom something fits"),
            *(
                (tag, f"Customers tagged {tag} ({count:,})")
                for tag, count in commonest(self._tags, draft.customer_tag)
            ),
        ]
        if not any(map(is_long, self._groups.values())):
            del self.fields["typed_group"]
        if not is_long(self._tags):
            del self.fields["typed_tag"]

    def clean_typed_group(self) -> str:
        if not (typed := self.cleaned_data["typed_group"]):
            return ""
        for grouping, counted in self._groups.items():
            if name := spelling_in(counted, typed):
                return f"{grouping}:{name}"
        raise forms.ValidationError("No garment on sale has that tag or collection.")

    def clean_typed_tag(self) -> str:
        typed = self.cleaned_data["typed_tag"]
        if typed and not (typed := spelling_in(self._tags, typed)):
            raise forms.ValidationError("No customer has that tag.")
        return typed

    def values(self) -> dict[str, Any]:
        values = super().values()
        chosen, typed = values.pop("garments"), values.pop("typed_group", "")
        grouping, _, name = (typed or chosen).partition(":")
        tag = values.pop("typed_tag", "") or values["customer_tag"]
        return values | {"grouping": grouping, "group_name": name, "customer_tag": tag}


def _count_groups(draft: Mailing) -> dict[str, Counted]:
    """What the draft has stays on offer, though it may have sold out for now."""
    own = {draft.grouping: [draft.group_name]}
    groups = {
        grouping: counted_values(Garment.objects.on_sale(), column, kept=own.get(grouping, []))
        for grouping, column in COLUMNS.items()
    }
    labels = {*current_labels().names, *own.get(Grouping.LABEL, [])}
    groups[Grouping.LABEL] = [(n, len(garments_in(Grouping.LABEL, n))) for n in sorted(labels)]
    return groups


def _garment_choices(groups: dict[str, Counted], draft: Mailing) -> list[tuple[str, Any]]:
    return [
        (f"{Grouping.SALE}:", f"The sale ({len(garments_in(Grouping.SALE, '')):,})"),
        *(
            (
                f"{grouping.capitalize()}s",
                [
                    (f"{grouping}:{name}", f"{name} ({count:,})")
                    for name, count in commonest(counted, draft.group_name)
                ],
            )
            for grouping, counted in groups.items()
            if counted
        ),
    ]
