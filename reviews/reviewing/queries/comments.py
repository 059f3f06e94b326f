from django.db.models import QuerySet

from reviews.core.queries.lookup import get_one
from reviews.core.viewer import Viewer
from reviews.models import Comment, FollowUp, Scope, Thread


def comments_on(viewer: Viewer, thread: Thread) -> QuerySet[Comment]:
    viewer.require(Scope.READ, thread.subject.project)
    return thread.comments.select_related("author") if thread.pk else Comment.objects.none()


def find_comment(viewer: Viewer, thread: Thread, comment_id: int) -> Comment:
    return get_one(comments_on(viewer, thread).filter(pk=comment_id), "There is no such comment.")


def may_comment(viewer: Viewer, thread: Thread) -> bool:
    """Let reviewers comment, and any member on a follow-up that is assigned to them."""
    subject = thread.subject
    if viewer.can(Scope.REVIEW, subject.project):
        return True
    if not isinstance(thread, FollowUp) or viewer.account is None or not viewer.role_in(subject.project):
        return False
    is_assigned = viewer.account.pk in (thread.owner_id, subject.owner_id)
    return is_assigned and (viewer.token is None or viewer.token.grants(Scope.REVIEW))


def require_commenter(viewer: Viewer, thread: Thread) -> None:
    if not may_comment(viewer, thread):
        viewer.require(Scope.REVIEW, thread.subject.project)
