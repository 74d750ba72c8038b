from django.contrib.auth.models import AbstractBaseUser, BaseUserManager, PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField(unique=True)
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False)
    is_assistant = models.BooleanField(
        default=False, help_text="May open the customer pages, and no others."
    )
    # When the account was made, until its first sign-in: an imported customer joins only then.
    date_joined = models.DateTimeField(default=timezone.now, db_index=True)

    objects = BaseUserManager()

    USERNAME_FIELD = "email"

    class Meta:
        constraints = [
            # allauth looks addresses up in lower case.
            models.CheckConstraint(
                name="email_is_lower_case",
                condition=models.Q(email=Lower("email")),
                violation_error_message="Write the address in lower case.",
            )
        ]
