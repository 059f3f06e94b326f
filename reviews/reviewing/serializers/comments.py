from rest_framework.serializers import CharField

from reviews.accounts.serializers import Author
from reviews.core.fields import DateTimeField, IntegerField, NullableTextField, TextField
from reviews.core.serializers import InputSerializer, OutputSerializer
from reviews.lib import limits

WHO_READS = "Everyone who can see the project can read this."


class CommentInput(InputSerializer):
    text = TextField(max_length=limits.COMMENT, label="Comment", help_text=WHO_READS, style={"rows": 3})


class CommentDocument(OutputSerializer):
    ref = CharField()
    id = IntegerField()
    author = Author()
    text = NullableTextField(help_text="Null once it is removed.")
    created_at = DateTimeField()
