from allauth.account.models import EmailAddress
from django.contrib.auth.password_validation import validate_password
from django.core.validators import validate_email
from django.db import transaction

from stylist.accounts.models import User


@transaction.atomic
def create_staff(*, email: str, password: str) -> User:
    """Make a verified staff login, or turn an existing account into one with a new password."""
    email = email.strip().lower()
    validate_email(email)
    user, _ = User.objects.get_or_create(email=email)
    validate_password(password, user)
    user.set_password(password)
    user.is_active = user.is_staff = user.is_superuser = True
    user.save()
    EmailAddress.objects.filter(user=user).exclude(email=email).delete()
    EmailAddress.objects.update_or_create(
        user=user, email=email, defaults={"primary": True, "verified": True}
    )
    return user
