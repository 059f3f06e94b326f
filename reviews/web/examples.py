from reviews.core.fields import Computed
from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.models import Subject
from reviews.projects.queries.subjects import examples_for
from reviews.projects.serializers.subjects import SubjectSummary
from reviews.projects.views.base import InSubject
from reviews.reviewing.serializers.documents import ScoreDocument


class Example(SubjectSummary):
    scores = Computed(list[ScoreDocument])

    def get_scores(self, subject: Subject) -> list[Document]:
        # Its evidence links into its own project's repository.
        score = ScoreDocument(context={**self.context, "project": subject.project})
        return [score.to_representation(current.score) for current in subject.current.values()]


class ExampleList(InSubject, ListResource):
    template = "examples.html"
    output = Example
    order = ("id",)

    def read(self) -> list[Subject]:
        return examples_for(self.viewer, self.subject)
