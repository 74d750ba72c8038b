import os
from unittest.mock import patch
from urllib.parse import quote

import environ
import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import example, given
from hypothesis import strategies as st

from stylist.settings.service_urls import read_url


def read(url):
    with patch.dict(os.environ, EMAIL_URL=url):
        return environ.Env.email_url_config(read_url("EMAIL_URL"))


@given(password=st.text("ab1#?/@:[]&=+ é\\", min_size=1))
@example(password="50%off")
def test_a_password_is_read_the_same_pasted_or_encoded(password):
    for written in (password, quote(password, safe="")):
        server = read(f"smtp+tls://me@shop.example:{written}@mail.example:2525")
        login = server["EMAIL_HOST_USER"], server["EMAIL_HOST_PASSWORD"]
        assert login == ("me@shop.example", password)
        assert (server["EMAIL_HOST"], server["EMAIL_PORT"]) == ("mail.example", 2525)


@pytest.mark.parametrize("url", ["smtp://me:secret", "secret:pw@host", "smtp://me:secret@host:x"])
def test_an_unreadable_address_is_refused_without_quoting_it(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL") as refusal:
        read(url)
    assert "secret" not in str(refusal.value) and refusal.value.__context__ is None
