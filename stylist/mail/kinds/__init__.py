"""One module for each kind of mailing. A new kind is listed here and in `Mailing.Kind`."""

from stylist.mail.kinds.alerts import Alerts
from stylist.mail.kinds.arrivals import Arrivals
from stylist.mail.kinds.base import MailingKind
from stylist.mail.kinds.campaign import Campaign
from stylist.mail.kinds.edit import Edit
from stylist.mail.kinds.invitation import Invitation
from stylist.mail.kinds.reminder import Reminder
from stylist.mail.kinds.weekly import Weekly
from stylist.mail.models import Mailing

KINDS: dict[str, MailingKind] = {
    Mailing.Kind.ARRIVALS: Arrivals(),
    Mailing.Kind.WEEKLY: Weekly(),
    Mailing.Kind.ALERTS: Alerts(),
    Mailing.Kind.CAMPAIGN: Campaign(),
    Mailing.Kind.EDIT: Edit(),
    Mailing.Kind.INVITATION: Invitation(),
    Mailing.Kind.REMINDER: Reminder(),
}
