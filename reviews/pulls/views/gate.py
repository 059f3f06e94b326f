from typing import Any

from reviews.models import Gate
from reviews.projects.views.base import ProjectResource
from reviews.pulls.operations.gate import edit_gate
from reviews.pulls.queries.pulls import gate_of
from reviews.pulls.serializers.gate import GateChanges, GateDocument


class GateSettings(ProjectResource):
    template = "pulls/gate.html"
    tab = "pulls"
    output = GateDocument
    input = GateChanges
    edits = True

    def read(self) -> Gate:
        self.viewer.require_member(self.project)
        return gate_of(self.viewer, self.project)

    def write(self, **changes: Any) -> Gate:
        return edit_gate(viewer=self.viewer, project=self.project, **changes)
