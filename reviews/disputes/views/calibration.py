from reviews.core.serializers import Document
from reviews.core.views.resource import Resource
from reviews.disputes.queries.calibration import TrackRecord, agreement_in, record_of, rejections_in
from reviews.disputes.serializers.calibration import CalibrationDocument, RecordDocument
from reviews.projects.views.base import ProjectResource


class Calibration(ProjectResource):
    template = "disputes/calibration.html"
    layout = "layouts/governance.html"
    tab = "calibration"
    output = CalibrationDocument

    def read(self) -> Document:
        return {
            "rejections": rejections_in(self.viewer, self.project),
            "agreement": agreement_in(self.viewer, self.project),
        }


class OwnRecord(Resource):
    template = "disputes/record.html"
    layout = "layouts/account.html"
    output = RecordDocument

    def read(self) -> TrackRecord:
        return record_of(self.viewer)
