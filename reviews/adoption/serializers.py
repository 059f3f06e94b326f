from functools import cached_property

from rest_framework.serializers import CharField, SerializerMethodField

from reviews.core.fields import IntegerField, ProjectLinkField, TypedMethodField
from reviews.core.serializers import Document, InputSerializer, OutputSerializer
from reviews.models import Adoption
from reviews.projects.serializers.jobs import Progress
from reviews.rubrics.queries.previews import preview
from reviews.rubrics.queries.versions import find_rubric, newest_rubrics
from reviews.rubrics.serializers.previews import PreviewDocument
from scoring.rubric import Rubric


class AdoptionSummary(OutputSerializer):
    href = ProjectLinkField("adoption", "rubric_key")
    rubric = CharField(source="rubric_key")
    title = CharField(source="rubric.title")
    version = IntegerField(source="rubric.version")
    newest_version = SerializerMethodField()
    recompute = Progress(source="job", allow_null=True, help_text="After the last change of version.")

    def get_newest_version(self, adoption: Adoption) -> int:
        return self._newest[adoption.rubric_key].version

    @cached_property
    def _newest(self) -> dict[str, Rubric]:
        return newest_rubrics(self.context["viewer"])


class AdoptionDocument(AdoptionSummary):
    preview = TypedMethodField(
        PreviewDocument | None, help_text="Of adopting `version`, or the newest. Null if it is in use."
    )

    def get_preview(self, adoption: Adoption) -> Document | None:
        viewer, wanted = self.context["viewer"], self.context.get("version")
        other = find_rubric(viewer, adoption.rubric_key, wanted)
        if other.id == adoption.rubric.id:
            return None
        return PreviewDocument().to_representation(preview(viewer, adoption.rubric, other, adoption.project))


class Adopting(InputSerializer):
    version = IntegerField(
        min_value=1, max_value=1_000_000, style={"widget": "hidden"}, description="A version's number."
    )
