from django.db import models
from django.db.models import Q

from reviews.models.accounts import Account
from reviews.models.base import Record
from reviews.models.follow_ups import FollowUp
from reviews.models.governance import Challenge

Thread = FollowUp | Challenge
"""What can be commented on."""


class Comment(Record):
    follow_up = models.ForeignKey(FollowUp, models.PROTECT, null=True, related_name="comments")
    challenge = models.ForeignKey(Challenge, models.PROTECT, null=True, related_name="comments")
    author = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    text = models.TextField(blank=True)
    """Empty once it is removed."""

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(follow_up=None) ^ Q(challenge=None), name="comment_has_one_thread"
            )
        ]
