from django.urls import path

from reviews.scorecards.views import exports, imports

API_SECTION = "Scorecard files"
PUBLIC_READS = ["scorecard"]

project_urls = [
    path("imports/", imports.ImportList.as_view(), name="imports"),
    path("imports/<int:import>/", imports.ImportDetail.as_view(), name="import"),
    path("scorecards/", exports.ProjectScorecards.as_view(), name="scorecards"),
]

subject_urls = [path("scorecard/", exports.SubjectScorecard.as_view(), name="scorecard")]
