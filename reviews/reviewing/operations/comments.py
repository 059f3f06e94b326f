from django.db import transaction

from reviews.core.operations.changes import lock
from reviews.core.operations.events import log
from reviews.core.operations.idempotency import redact_stored_responses
from reviews.core.viewer import Viewer
from reviews.models import Comment, Scope, Thread
from reviews.projects.operations.locking import check_active
from reviews.projects.queries.subjects import lock_subject
from reviews.reviewing.queries.comments import require_commenter


@transaction.atomic
def add_comment(*, viewer: Viewer, thread: Thread, text: str) -> Comment:
    require_commenter(viewer, thread)
    check_active(lock_subject(viewer, thread.subject))
    comment = thread.comments.create(author=viewer.signed_in, text=text)
    log(viewer, "comment.added", comment.ref, thread.subject, known_as=thread.known_as)
    return comment


@transaction.atomic
def remove_comment(*, viewer: Viewer, thread: Thread, comment: Comment) -> Comment:
    """Erase a comment's text for good, since it may hold a secret. Only managers may remove others'."""
    if comment.author == viewer.account:
        require_commenter(viewer, thread)
    else:
        viewer.require(Scope.MANAGE, thread.subject.project)
    lock(comment)
    if comment.text:
        redact_stored_responses(thread.project_id, comment.ref, {"text": None})
        comment.text, comment.version = "", comment.version + 1
        comment.save()
        log(viewer, "comment.removed", comment.ref, thread.subject, known_as=thread.known_as)
    return comment
