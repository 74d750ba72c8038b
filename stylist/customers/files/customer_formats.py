"""The headers and words of customer lists, and the systems that export them."""

from core.tables.cells import NO, YES, Words
from core.tables.columns import Field, Lookalike
from stylist.customers.exports import DEACTIVATED, NOT_ASKED
from stylist.customers.files.email_column import EMAIL
from stylist.customers.files.layout import FileKind, Format
from stylist.customers.models import Consent

NO_ANSWER = "no answer"
_STATES = {
    Consent.GIVEN.value: """subscribed, opted in, opt in, consented, agreed, abonniert, angemeldet,
        abonné, abonnée, inscrit, suscrito, iscritto, geabonneerd, ingeschreven, aangemeld""",
    Consent.NEVER_GIVEN.value: """never subscribed, never given, non-subscribed, transactional,
        pending, unconfirmed, not activated, awaiting confirmation, ausstehend, en attente""",
    Consent.NOT_GIVEN.value: """not subscribed, not given, declined, refused, denied, redacted,
        nicht abonniert, non abonné, no suscrito, non iscritto, niet geabonneerd""",
    Consent.UNSUBSCRIBED.value: """unsubscribed, unsubscribe, unsub, opted out, opt out, withdrawn,
        revoked, suppressed, user suppressed, manually suppressed, blocklisted, blacklisted, do not
        email, do not contact, abgemeldet, désabonné, désabonnée, désinscrit, baja, dado de baja,
        disiscritto, afgemeld, uitgeschreven""",
    Consent.BOUNCED.value: """bounced, bounce, hard bounce, hard bounced, cleaned, invalid, invalid
        email""",
    Consent.COMPLAINED.value: "complained, complaint, spam, spam complaint, spam report, junk",
}
# These can mean nothing but consent, whatever the column is called.
CONSENT_STATES = Words("a known state of consent", _STATES)
CONSENT_WORDS = Words(
    "a yes or a no to marketing email",
    _STATES
    | {
        Consent.GIVEN.value: f"{_STATES[Consent.GIVEN]}, {YES}, given, accepted, confirmed, active",
        Consent.NOT_GIVEN.value: f"{_STATES[Consent.NOT_GIVEN]}, {NO}, inactive, archived",
        NO_ANSWER: f"unknown, not set, {NOT_ASKED}, {DEACTIVATED}",
    },
)

_OTHER_CHANNEL = r"\b(sms|mms|text|phone|call|mobile|whats ?app|post|postal|push|cookies?|terms)\b"
_DETAIL = r"\b(ip|source|method|level|campaign|reason|form|url|link|count|id)\b"
_WHEN = r"\b(date|datum|time|timestamp|since|updated)\b| (at|on)$"
_AGREEING = (
    r"consent|subscri|opt(ed)? ?in|news ?letter|marketing|mailing|permission|gdpr|\bpromo"
    r"|einwillig|werbung|abonn|suscri|boletin|iscri|nieuwsbrief|toestemming"
    r"|(e ?mails?|contact) (ok|allowed|pref|status)"
    r"|(accepts?|allows?|can|may|ok to) (e ?mail|contact)"
)
_REFUSING = (
    r"unsub|opt(ed)? ?out|suppress|do ?n.?t|\bno (e ?mail|contact|marketing)|\bdnc\b"
    r"|(block|black) ?list|blocked|bounce|complain|spam|withdr|revok"
    r"|abgemeld|abmeld|desabonn|desinscri|\bbaja\b|afgemeld"
)

CUSTOMER_FIELDS = (
    EMAIL,
    Field(
        "refusal",
        "Has opted out",
        """unsubscribed, is unsubscribed, opt out, opted out, email opt out, marketing opt out, do
        not email, do not contact, suppressed, email suppressions, suppression reason, suppressed
        reason, abgemeldet""",
        lookalikes=(
            Lookalike(_REFUSING, unless=f"{_OTHER_CHANNEL}|{_DETAIL}|{_WHEN}", even_if_read=True),
        ),
    ),
    Field(
        "refusal_date",
        "Date of opting out",
        """unsub time, unsubscribed at, unsubscribed on, unsubscribe date, unsubscribed date, date
        unsubscribed, opt out date, opted out at, suppressed at, email suppressions timestamp""",
        lookalikes=(
            Lookalike(f"(?=.*({_REFUSING})).*({_WHEN})", _OTHER_CHANNEL, even_if_read=True),
        ),
    ),
    Field("bounced", "Address bounced", "bounced, hard bounce, bounced at, clean time"),
    Field("complained", "Reported as spam", "complained, spam complaint, complained at"),
    Field(
        "consent",
        "Agrees to marketing email",
        """email marketing consent, accepts email marketing, accepts marketing, consent, consented,
        email consent, marketing consent, email marketing, email marketing status, subscribed, is
        subscribed, email subscription status, email subscriber status, subscriber status,
        subscription status, newsletter, newsletter opt in, newsletter subscription, opt in, opted
        in, email opt in, marketing opt in, marketing, mailing list, nieuwsbrief""",
        lookalikes=(
            Lookalike(_AGREEING, unless=f"{_OTHER_CHANNEL}|{_DETAIL}|{_WHEN}", even_if_read=True),
            Lookalike(_REFUSING, unless=_OTHER_CHANNEL),
            Lookalike(r"\bstatus\b", unless=f"{_OTHER_CHANNEL}|marital|tax|order"),
            Lookalike(
                unless=_OTHER_CHANNEL, cells=r"(un|not |never )?subscribed|opt(ed)? (in|out)"
            ),
            Lookalike(
                unless=f"{_OTHER_CHANNEL}|tax|verified|vip|account|member|guest",
                cells="yes|no|y|n|true|false|ja|nein|nee|oui|non|si",
            ),
            Lookalike(r"^column \d+$", cells="0|1"),
            Lookalike(
                unless=_OTHER_CHANNEL,
                any_cell="unsubscribed|opted out|do not (e ?mail|contact)|bounced",
                even_if_read=True,
            ),
        ),
    ),
    Field("consent", "Agrees to marketing email", "status, email status", CONSENT_STATES.get),
    Field(
        "opt_in_date",
        "Date of opting in",
        """consented at, subscribed at, subscribed on, subscriber since, subscription date, date
        subscribed, opt in date, opted in at, opt in time, confirm time""",
    ),
    Field(
        "consent_date",
        "Date of the yes or no",
        """consent date, date of consent, consent updated at, consent timestamp, email marketing
        consent timestamp, email marketing updated at, accepts marketing updated at""",
        lookalikes=(
            Lookalike(f"(?=.*({_AGREEING})).*({_WHEN})", _OTHER_CHANNEL),
            Lookalike("^(date|datum|timestamp|when)$"),
        ),
    ),
    Field(
        "first_name",
        "First name",
        """first name, given name, forename, fname, billing first name, first name billing, vorname,
        prénom, voornaam""",
    ),
    Field("tags", "Tags", "tags, customer tags, labels"),
    Field("store_id", "The store’s id", "store id, customer id, user id"),
    Field("gender", "Gender", "gender, sex"),
    Field("age", "Age", "age"),
    Field("born", "Date or year of birth", "date of birth, birth date, dob, birth year, birthday"),
    Field("consent_detail", "Reason for a no (our own export)", ""),
    Field("frequency", "Frequency (our own export)", ""),
    Field("paused_until", "Paused until (our own export)", ""),
)

CUSTOMER_FORMATS = (
    Format(
        "Stylist",
        known_by="consent_detail",
        headers={name: name for name in ("consent_detail", "frequency", "paused_until")},
    ),
    Format("Shopify", known_by="accepts email marketing"),
    Format("Matrixify", known_by="email marketing: status", headers={"store_id": "id"}),
    # Its other columns on consent are copies from the store, or are about one list.
    Format("Klaviyo", known_by="email marketing consent", harmless=r"^consent|^accepts|\blist\b"),
    # Subscribed, unsubscribed and cleaned contacts come as three files, with no consent column.
    *(
        Format("Mailchimp", known_by=header, harmless=r"^(unsub|clean|optin) (?!time)")
        for header in ("optin_time", "unsub_time", "clean_time")
    ),
    Format("Wix", known_by="email 1, email subscriber status"),
    Format("Squarespace", known_by="accepts marketing, mailing lists", harmless="^mailing lists$"),
)

CUSTOMERS = FileKind(
    CUSTOMER_FIELDS,
    CUSTOMER_FORMATS,
    stand_ins={"consent_date": ["opt_in_date"]},
    only_with={"consent_date": "consent"},
)
