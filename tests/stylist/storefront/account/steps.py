import re

from tests.factories import make_shopper

CONFIRM = "/account/login/code/confirm/"
NEW_PASSWORD = "quite another password"


def sign_up(client, **changes):
    answers = {"email": "new@example.com", "password1": NEW_PASSWORD, "gender": "Male", "age": 31}
    return client.post("/account/signup/", answers | {"mail": "all"} | changes)


def type_code(client, mailoutbox, url=CONFIRM):
    code = re.search(r"^[A-Z0-9-]{6,}$", mailoutbox[-1].body, re.MULTILINE)[0]
    return client.post(url, {"code": code}, follow=True)


def imported_customer():
    shopper = make_shopper("new@example.com", gender="")
    shopper.user.set_unusable_password()
    shopper.user.save()
    return shopper
