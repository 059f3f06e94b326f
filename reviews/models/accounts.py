from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models
from django.db.models import Q

from reviews import limits
from reviews.models.base import Record


class Account(AbstractBaseUser, Record):
    """A person, or a bot. A bot belongs to one project and is named `project/name`."""

    username = models.CharField(max_length=limits.SLUG + 1 + limits.USERNAME, unique=True)
    name = models.CharField(max_length=limits.TITLE, blank=True)
    bot_of = models.ForeignKey("reviews.Project", models.PROTECT, null=True, related_name="bots")
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)

    objects = BaseUserManager["Account"]()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(bot_of=None) | Q(is_admin=False, password__startswith=UNUSABLE_PASSWORD_PREFIX),
                name="bots_have_no_password_and_no_admin_rights",
            )
        ]

    @property
    def is_bot(self) -> bool:
        return self.bot_of_id is not None

    @property
    def display_name(self) -> str:
        return self.name or self.username
