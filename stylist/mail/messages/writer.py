"""Turning a shopper's picks into a message, rendering each garment once for all who get it."""

import html
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse
from django.utils.text import Truncator

from catalog.models import Garment
from catalog.photos import photo_url
from stylist.mail.kinds import KINDS
from stylist.mail.kinds.base import AnyPick
from stylist.mail.messages.greetings import greeting_for
from stylist.mail.messages.links import token_for, unsubscribe_url, utm_campaign
from stylist.mail.messages.message import Message, Sender, one_line
from stylist.mail.messages.prerendered import Prerendered, placeholder
from stylist.mail.models import Mailing
from stylist.shop.links import LINK_FIELDS
from stylist.shop.models import DEFAULT_CAMPAIGN, Shop


class MailCard(NamedTuple):
    """All that a mail shows of a garment. It is the cache's key, so any change renders anew."""

    id: int
    name: str
    short_name: str
    price: str
    was_price: str
    marks: tuple[str, ...]
    photo: str
    link: str
    counted_link: str  # For HTML. Plain text shows its links, so there they are the shop's own.
    accent: str
    site: str


class MessageWriter:
    """Writes the mails of a mailing, saved or not. `load` the garments before `compose`."""

    def __init__(self, mailing: Mailing, shop: Shop) -> None:
        self.mailing = mailing
        self.kind = KINDS[mailing.kind]
        self.shop = shop
        self.sender = Sender.of(shop)
        self.campaign = utm_campaign(mailing)
        self.cards: dict[int, MailCard] = {}
        self.unsubscribe_url = unsubscribe_url(placeholder("token"))
        self._frames: dict[tuple[str, bool, bool, bool], Prerendered] = {}

    def load(self, garment_ids: Iterable[int]) -> None:
        garments = Garment.objects.only(
            "name", "photos", "status", *LINK_FIELDS, *Garment.PRICE_FIELDS
        )
        self.add(garments.in_bulk(set(garment_ids) - self.cards.keys()).values())

    def add(self, garments: Iterable[Garment]) -> None:
        """Show these as they are given, whatever is stored."""
        campaign = placeholder("campaign")  # so that one rendering serves every mailing
        self.cards |= {garment.pk: mail_card(garment, self.shop, campaign) for garment in garments}

    def compose(
        self, *, to: str, user_id: int, first_name: str | None, picks: Sequence[AnyPick]
    ) -> Message:
        token, greeting = token_for(user_id, self.mailing.pk), greeting_for(first_name)
        garment = self.cards[picks[0].garment_id].short_name if picks else ""
        return Message(
            sender=self.sender,
            to=to,
            subject=one_line(self.mailing.subject)
            or self.kind.subject_line(self.shop, picks, garment),
            text=self._body("txt", token, greeting, picks),
            html=self._body("html", token, greeting, picks),
            unsubscribe_url=self.unsubscribe_url.replace(placeholder("token"), token),
        )

    def _body(self, extension: str, token: str, greeting: str, picks: Sequence[AnyPick]) -> str:
        sections: dict[str, list[str]] = {"top": [], "more": [], "look": []}
        for position, pick in enumerate(picks):
            section = "look" if pick.in_look else "more" if position else "top"
            card = _prerendered_card(section, extension, self.cards[pick.garment_id])
            reason = _say(pick.reason, extension)
            sections[section].append(card.fill(token=token, campaign=self.campaign, reason=reason))
        frame = self._frame(
            extension, bool(greeting), bool(sections["more"]), bool(sections["look"])
        )
        return frame.fill(
            token=token,
            greeting=html.escape(greeting) if extension == "html" else greeting,
            reason=_say(picks[0].reason, extension) if picks else "",
            **{section: "\n".join(cards) for section, cards in sections.items()},
        )

    def _frame(self, extension: str, greets: bool, has_more: bool, has_look: bool) -> Prerendered:
        key = (extension, greets, has_more, has_look)
        if key not in self._frames:
            site, banner = settings.STYLIST_URL, self.mailing.banner
            context = {
                "shop": self.shop,
                "site": site,
                "kind": self.mailing.kind,
                "banner": banner and site + photo_url(banner, "large"),
                "eyebrow": self.kind.eyebrow,
                "heading": one_line(self.mailing.subject) or self.kind.heading,
                "greeting": greets and placeholder("greeting"),
                "introduction": self.mailing.introduction,
                "more_heading": self.kind.more_heading,
                "token": placeholder("token"),
                "unsubscribe_url": self.unsubscribe_url,
                "reason": placeholder("reason"),
                "top": placeholder("top"),
                "more": has_more and placeholder("more"),
                "look": has_look and placeholder("look"),
            }
            name = f"mail/letters/{self.kind.template}.{extension}"
            self._frames[key] = Prerendered(name, context)
        return self._frames[key]


def mail_card(garment: Garment, shop: Shop, campaign: str = DEFAULT_CAMPAIGN) -> MailCard:
    site, name = settings.STYLIST_URL, one_line(garment.name)
    link = shop.link_to(garment, "email", campaign) or site + reverse("garment", args=[garment.pk])
    counted = site + reverse("mail_shop", args=[placeholder("token"), garment.pk])
    return MailCard(
        id=garment.pk,
        name=name,
        short_name=Truncator(name).chars(60),
        price=shop.price_of(garment),
        was_price=shop.money(garment.was_price),
        marks=tuple(garment.marks),
        photo=site + photo_url(garment.cover, "mail") if garment.cover else "",
        link=link,
        # Only previews show drafts, and a counted link does not reveal them.
        counted_link=link if garment.status == Garment.Status.DRAFT else counted,
        accent=shop.accent,
        site=site,
    )


@lru_cache(maxsize=30_000)
def _prerendered_card(section: str, extension: str, card: MailCard) -> Prerendered:
    context = {"card": card, "token": placeholder("token"), "reason": placeholder("reason")}
    return Prerendered(f"mail/cards/{section}.{extension}", context)


@lru_cache(maxsize=30_000)
def _say(reason: str, extension: str) -> str:
    sentence = one_line(reason[:1].upper() + reason[1:])
    return html.escape(sentence) if extension == "html" else sentence
