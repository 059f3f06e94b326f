from django.urls import path

from reviews.web import (
    badges,
    calculator,
    dashboards,
    drafts,
    events,
    feed,
    home,
    reference,
    refs,
    regressions,
    reports,
    search,
    subjects,
)

site_urls = [
    path("", home.Home.as_view(), name="home"),
    path("dashboard/", dashboards.Dashboard.as_view(), name="dashboard"),
    path("regressions/", regressions.RegressionList.as_view(), name="regressions"),
    path("report/", reports.Report.as_view(), name="report"),
    path("search/", search.Search.as_view(), name="search"),
    path("feed/", feed.Feed.as_view(), name="feed"),
    path("activity/", feed.Activity.as_view(), name="activity"),
    path("refs/<ref:ref>/", refs.ResolveRef.as_view(), name="ref"),
    path("reference/", reference.Reference.as_view(), name="reference"),
    path("reference/<slug:operation>/", reference.OperationDetail.as_view(), name="operation"),
    path("errors/", reference.ErrorList.as_view(), name="errors"),
    path("errors/<slug:code>/", reference.ErrorDetail.as_view(), name="error"),
    path("badges/<slug:secret>/", badges.SecretBadge.as_view(), name="secret-badge"),
    path("rubrics/<slug:rubric>/calculate/", calculator.Calculator.as_view(), name="calculator"),
]

project_urls = [
    path("subjects/", subjects.SubjectList.as_view(), name="subjects"),
    path("dashboard/", dashboards.ProjectDashboard.as_view(), name="project-dashboard"),
    path("events/", events.EventList.as_view(), name="events"),
    path("badge/", badges.ProjectBadge.as_view(), name="project-badge"),
    path("badge-links/", badges.BadgeLinkList.as_view(), name="badge-links"),
    path("badge-links/<int:badge>/revoke/", badges.RevokeBadgeLink.as_view(), name="revoke-badge-link"),
]

subject_urls = [
    path("", subjects.SubjectDetail.as_view(), name="subject"),
    path("archive/", subjects.ArchiveSubject.as_view(), name="archive-subject"),
    path("restore/", subjects.RestoreSubject.as_view(), name="restore-subject"),
    path("draft/", drafts.DraftPage.as_view(), name="draft"),
    path("badge/", badges.SubjectBadge.as_view(), name="subject-badge"),
]
