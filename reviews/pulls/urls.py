from django.urls import include, path

from reviews.pulls.views import decisions, deltas, gate, pulls

API_SECTION = "Pull requests"
PATH_PARAMETERS = {"pull": ("The pull request's number.", 7)}
PUBLIC_READS = ["pull", "pulls", "deltas"]

_pull_urls = [
    path("", pulls.PullDetail.as_view(), name="pull"),
    path("approve/", decisions.ApprovePull.as_view(), name="approve-pull"),
    path("reject/", decisions.RejectPull.as_view(), name="reject-pull"),
    path("amend/<slug:subject>/", decisions.AmendDelta.as_view(), name="amend-delta"),
    path("merge/", pulls.MergePull.as_view(), name="merge-pull"),
    path("close/", pulls.ClosePull.as_view(), name="close-pull"),
]

project_urls = [
    path("pulls/", pulls.PullList.as_view(), name="pulls"),
    path("pulls/<int:pull>/", include(_pull_urls)),
    path("gate/", gate.GateSettings.as_view(), name="gate"),
]

subject_urls = [path("deltas/", deltas.DeltaList.as_view(), name="deltas")]
