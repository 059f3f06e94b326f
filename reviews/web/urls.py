from django.urls import path

from reviews.web import (
    badges,
    calculator,
    dashboards,
    drafts,
    events,
    feed,
    home,
    invitations,
    members,
    reference,
    refs,
    regressions,
    reporters,
    reports,
    search,
    subjects,
    tokens,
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
    path("join/<slug:secret>/", invitations.Join.as_view(), name="join"),
    path("tokens/", tokens.TokenList.as_view(), name="tokens"),
    path("tokens/<int:token>/revoke/", tokens.RevokeToken.as_view(), name="revoke-token"),
]

project_urls = [
    path("subjects/", subjects.SubjectList.as_view(), name="subjects"),
    path("dashboard/", dashboards.ProjectDashboard.as_view(), name="project-dashboard"),
    path("events/", events.EventList.as_view(), name="events"),
    path("badge/", badges.ProjectBadge.as_view(), name="project-badge"),
    path("badge-links/", badges.BadgeLinkList.as_view(), name="badge-links"),
    path("badge-links/<int:badge>/revoke/", badges.RevokeBadgeLink.as_view(), name="revoke-badge-link"),
    path("reporters/", reporters.ReporterList.as_view(), name="reporters"),
    path("reporters/<int:token>/", reporters.ReporterDetail.as_view(), name="reporter"),
    path("members/", members.MemberList.as_view(), name="members"),
    path("members/<int:member>/", members.MemberDetail.as_view(), name="member"),
    path("members/<int:member>/remove/", members.RemoveMember.as_view(), name="remove-member"),
    path("invitations/", invitations.InvitationList.as_view(), name="invitations"),
    path(
        "invitations/<int:invitation>/revoke/",
        invitations.RevokeInvitation.as_view(),
        name="revoke-invitation",
    ),
    path("bots/", members.BotList.as_view(), name="bots"),
    path("bots/<username:bot>/tokens/", tokens.BotTokenList.as_view(), name="bot-tokens"),
]

subject_urls = [
    path("", subjects.SubjectDetail.as_view(), name="subject"),
    path("archive/", subjects.ArchiveSubject.as_view(), name="archive-subject"),
    path("restore/", subjects.RestoreSubject.as_view(), name="restore-subject"),
    path("draft/", drafts.DraftPage.as_view(), name="draft"),
    path("badge/", badges.SubjectBadge.as_view(), name="subject-badge"),
]
