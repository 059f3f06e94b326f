from rest_framework.serializers import CharField, DictField

from reviews.backlog.serializers.queue import WaitingSubject
from reviews.core.fields import DateTimeField, IntegerField
from reviews.core.serializers import OutputSerializer
from reviews.disputes.serializers.challenges import ChallengeSummary
from reviews.disputes.serializers.rounds import RoundSummary
from reviews.projects.serializers.subjects import SubjectSummary


class OpenDraft(OutputSerializer):
    subject = SubjectSummary()
    saved_at = DateTimeField()


class WaitingPull(OutputSerializer):
    ref = CharField()
    project = CharField(source="project.slug")
    number = IntegerField()
    state = CharField()


class HomeDocument(OutputSerializer):
    rounds = RoundSummary(many=True, help_text="The first blind rounds that await the viewer's review.")
    rounds_to_settle = RoundSummary(many=True, help_text="The first that the viewer could settle now.")
    challenges = ChallengeSummary(many=True, help_text="The first that the viewer could rule on.")
    pulls = WaitingPull(
        many=True, help_text="The first pull requests with a delta that the viewer could decide."
    )
    drafts = OpenDraft(many=True)
    waiting = WaitingSubject(many=True, help_text="The start of the viewer's review queue.")
    links = DictField(child=CharField())
