from django.urls import URLPattern, URLResolver, include, path, re_path, register_converter
from django.urls.converters import StringConverter

from reviews.models.accounts import USERNAME_PATTERN
from reviews.web import (
    accounts,
    backlog,
    badges,
    batches,
    bulk,
    dashboards,
    decisions,
    deltas,
    drafts,
    events,
    evidence,
    examples,
    follow_ups,
    gates,
    home,
    invitations,
    members,
    projects,
    pulls,
    queue,
    regressions,
    reports,
    reviews,
    rubrics,
    sessions,
    site,
    subjects,
    tokens,
    waivers,
    webhooks,
)


class UsernameConverter(StringConverter):
    regex = USERNAME_PATTERN


register_converter(UsernameConverter, "username")

in_follow_up = [
    path("", follow_ups.FollowUpDetail.as_view(), name="follow-up"),
    path("comments/", follow_ups.CommentList.as_view(), name="comments"),
    path("comments/<int:comment>/remove/", follow_ups.RemoveComment.as_view(), name="remove-comment"),
]

in_webhook = [
    path("", webhooks.WebhookDetail.as_view(), name="webhook"),
    path("test/", webhooks.TryWebhook.as_view(), name="test-webhook"),
    path("remove/", webhooks.RemoveWebhook.as_view(), name="remove-webhook"),
    path("deliveries/", webhooks.DeliveryList.as_view(), name="deliveries"),
    path("deliveries/<int:delivery>/retry/", webhooks.RetryDelivery.as_view(), name="retry-delivery"),
]

in_subject: list[URLPattern | URLResolver] = [
    path("", subjects.SubjectDetail.as_view(), name="subject"),
    path("archive/", subjects.ArchiveSubject.as_view(), name="archive-subject"),
    path("restore/", subjects.RestoreSubject.as_view(), name="restore-subject"),
    path("draft/", drafts.DraftPage.as_view(), name="draft"),
    path("reviews/", reviews.ReviewList.as_view(), name="reviews"),
    path("reviews/<int:review>/", reviews.ReviewDetail.as_view(), name="review"),
    path("deltas/", deltas.DeltaList.as_view(), name="deltas"),
    path("follow-ups/", follow_ups.SubjectFollowUps.as_view(), name="subject-follow-ups"),
    path("follow-ups/<slug:follow_up>/", include(in_follow_up)),
    path("examples/", examples.ExampleList.as_view(), name="examples"),
    path("badge/", badges.SubjectBadge.as_view(), name="subject-badge"),
]

in_pull = [
    path("", pulls.PullDetail.as_view(), name="pull"),
    path("approve/", decisions.ApprovePull.as_view(), name="approve-pull"),
    path("reject/", decisions.RejectPull.as_view(), name="reject-pull"),
    path("amend/<slug:subject>/", decisions.AmendDelta.as_view(), name="amend-delta"),
    path("merge/", pulls.MergePull.as_view(), name="merge-pull"),
    path("close/", pulls.ClosePull.as_view(), name="close-pull"),
]

in_project: list[URLPattern | URLResolver] = [
    path("", projects.ProjectDetail.as_view(), name="project"),
    path("subjects/", subjects.SubjectList.as_view(), name="subjects"),
    path("subjects/<slug:subject>/", include(in_subject)),
    path("add-subjects/", subjects.AddSubjects.as_view(), name="add-subjects"),
    path("score-many/", batches.ScoreMany.as_view(), name="score-many"),
    path("recent-evidence/", evidence.RecentEvidence.as_view(), name="recent-evidence"),
    path("evidence/<int:evidence>/blank/", evidence.BlankEvidence.as_view(), name="blank-evidence"),
    path("pulls/", pulls.PullList.as_view(), name="pulls"),
    path("pulls/<int:pull>/", include(in_pull)),
    path("gate/", gates.GateSettings.as_view(), name="gate"),
    path("dashboard/", dashboards.ProjectDashboard.as_view(), name="project-dashboard"),
    path("waivers/", waivers.WaiverList.as_view(), name="waivers"),
    path("waivers/<int:waiver>/", waivers.WaiverDetail.as_view(), name="waiver"),
    path("waivers/<int:waiver>/subjects/", waivers.CoverList.as_view(), name="waiver-subjects"),
    path("waivers/<int:waiver>/revoke/", waivers.RevokeWaiver.as_view(), name="revoke-waiver"),
    path("events/", events.EventList.as_view(), name="events"),
    path("badge/", badges.ProjectBadge.as_view(), name="project-badge"),
    path("badge-links/", badges.BadgeLinkList.as_view(), name="badge-links"),
    path("badge-links/<int:badge>/revoke/", badges.RevokeBadgeLink.as_view(), name="revoke-badge-link"),
    path("webhooks/", webhooks.WebhookList.as_view(), name="webhooks"),
    path("webhooks/<int:webhook>/", include(in_webhook)),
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

urlpatterns = [
    path("", home.Home.as_view(), name="home"),
    path("healthz", site.Health.as_view(), name="health"),
    path("backlog/", backlog.Backlog.as_view(), name="backlog"),
    path("backlog/edit/", bulk.EditMany.as_view(), name="edit-many"),
    path("backlog/waive/", bulk.WaiveMany.as_view(), name="waive-many"),
    path("dashboard/", dashboards.Dashboard.as_view(), name="dashboard"),
    path("regressions/", regressions.RegressionList.as_view(), name="regressions"),
    path("report/", reports.Report.as_view(), name="report"),
    path("follow-ups/", follow_ups.FollowUpList.as_view(), name="follow-ups"),
    path("queue/", queue.ReviewQueue.as_view(), name="queue"),
    path("queue/confirm/", queue.ConfirmMany.as_view(), name="confirm-many"),
    path("badges/<slug:secret>/", badges.SecretBadge.as_view(), name="secret-badge"),
    path("projects/", projects.ProjectList.as_view(), name="projects"),
    path("projects/<slug:project>/", include(in_project)),
    path("rubrics/", rubrics.RubricList.as_view(), name="rubrics"),
    path("rubrics/<slug:rubric>/", rubrics.RubricDetail.as_view(), name="rubric"),
    path("rubrics/<slug:rubric>/calculate/", rubrics.Calculator.as_view(), name="calculator"),
    path("sign-in/", sessions.SignIn.as_view(), name="sign-in"),
    path("sign-in/<slug:secret>/", sessions.UseSignInLink.as_view(), name="sign-in-link"),
    path("sign-out/", sessions.SignOut.as_view(), name="sign-out"),
    path("join/<slug:secret>/", invitations.Join.as_view(), name="join"),
    path("account/", accounts.OwnAccount.as_view(), name="account"),
    path("account/password/", accounts.OwnPassword.as_view(), name="password"),
    path("tokens/", tokens.TokenList.as_view(), name="tokens"),
    path("tokens/<int:token>/revoke/", tokens.RevokeToken.as_view(), name="revoke-token"),
    path("people/", accounts.PersonList.as_view(), name="people"),
    path("people/<username:username>/", accounts.PersonDetail.as_view(), name="person"),
    path("people/<username:username>/reset-link/", accounts.IssueResetLink.as_view(), name="reset-link"),
    re_path(r"", site.Nowhere.as_view(), name="nowhere"),
]
