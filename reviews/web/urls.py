from django.urls import URLPattern, URLResolver, include, path, re_path, register_converter
from django.urls.converters import StringConverter

from reviews.models.accounts import USERNAME_PATTERN
from reviews.web import (
    accounts,
    backlog,
    batches,
    decisions,
    deltas,
    drafts,
    evidence,
    gates,
    home,
    invitations,
    members,
    projects,
    pulls,
    reviews,
    rubrics,
    sessions,
    site,
    subjects,
    tokens,
)


class UsernameConverter(StringConverter):
    regex = USERNAME_PATTERN


register_converter(UsernameConverter, "username")

in_subject = [
    path("", subjects.SubjectDetail.as_view(), name="subject"),
    path("archive/", subjects.ArchiveSubject.as_view(), name="archive-subject"),
    path("restore/", subjects.RestoreSubject.as_view(), name="restore-subject"),
    path("draft/", drafts.DraftPage.as_view(), name="draft"),
    path("reviews/", reviews.ReviewList.as_view(), name="reviews"),
    path("reviews/<int:review>/", reviews.ReviewDetail.as_view(), name="review"),
    path("deltas/", deltas.DeltaList.as_view(), name="deltas"),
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
