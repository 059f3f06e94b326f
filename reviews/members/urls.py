from django.urls import path

from reviews.members.views import invitations, members, tokens

API_SECTION = "Access"
PATH_PARAMETERS = {
    "bot": ("The bot's name within its project.", "invented-a"),
    "member": ("The membership's id.", 1),
}

site_urls = [
    path("join/<slug:secret>/", invitations.Join.as_view(), name="join"),
    path("tokens/", tokens.TokenList.as_view(), name="tokens"),
    path("tokens/<int:token>/revoke/", tokens.RevokeToken.as_view(), name="revoke-token"),
]

project_urls = [
    path("reporters/", tokens.ReporterList.as_view(), name="reporters"),
    path("reporters/<int:token>/", tokens.ReporterDetail.as_view(), name="reporter"),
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
