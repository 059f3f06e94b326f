from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("comment.added", "commented on", Audience.PUBLIC),
    EventType("comment.removed", "removed a comment on", Audience.MEMBERS),
    EventType("evidence.blanked", "blanked evidence", Audience.MEMBERS),
    EventType("review.recorded", "recorded a review", Audience.PUBLIC),
    EventType("score.flagged", "asked for another look", Audience.MEMBERS),
]
