from django.urls import include, path

from reviews.disputes.views import blind, calibration, challenges, rounds

API_SECTION = "Governance"
PUBLIC_READS = ["challenge", "challenges", "calibration"]

_challenge_urls = [
    path("", challenges.ChallengeDetail.as_view(), name="challenge"),
    path("ruling/", challenges.RuleOnChallenge.as_view(), name="ruling"),
    path("withdraw/", challenges.WithdrawChallenge.as_view(), name="withdraw-challenge"),
    path("comments/", challenges.ChallengeComments.as_view(), name="challenge-comments"),
    path(
        "comments/<int:comment>/remove/",
        challenges.RemoveChallengeComment.as_view(),
        name="remove-challenge-comment",
    ),
]

_round_urls = [
    path("", rounds.RoundDetail.as_view(), name="round"),
    path("draft/", blind.BlindDraft.as_view(), name="blind-draft"),
    path("submissions/", blind.SubmissionList.as_view(), name="submissions"),
    path("settle/", rounds.SettleRound.as_view(), name="settle-round"),
    path("cancel/", rounds.CancelRound.as_view(), name="cancel-round"),
]

site_urls = [path("account/record/", calibration.OwnRecord.as_view(), name="record")]

project_urls = [
    path("challenges/", challenges.ChallengeList.as_view(), name="challenges"),
    path("rounds/", rounds.RoundList.as_view(), name="rounds"),
    path("calibration/", calibration.Calibration.as_view(), name="calibration"),
]

subject_urls = [
    path("challenges/", challenges.SubjectChallenges.as_view(), name="subject-challenges"),
    path("challenges/<int:challenge>/", include(_challenge_urls)),
    path("rounds/", rounds.SubjectRounds.as_view(), name="subject-rounds"),
    path("rounds/<int:round>/", include(_round_urls)),
]
