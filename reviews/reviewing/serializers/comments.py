from rest_framework.serializers import CharField, DateTimeField, IntegerField

from reviews.accounts.serializers import Author
from reviews.core.fields import OptionalText, Text
from reviews.core.serializers import Input, Output
from reviews.lib import limits

WHO_READS = "Everyone who can see the project can read this."


class CommentInput(Input):
    text = Text(max_length=limits.COMMENT, label="Comment", help_text=WHO_READS, style={"rows": 3})


class CommentDocument(Output):
    ref = CharField()
    id = IntegerField()
    author = Author()
    text = OptionalText(help_text="Null once it is removed.")
    created_at = DateTimeField()
