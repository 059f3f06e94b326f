from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("delta.posted", "proposed scores", Audience.PUBLIC),
    EventType("gate.edited", "edited the gate", Audience.MEMBERS),
    EventType("pull.approved", "approved pull request", Audience.PUBLIC),
    EventType("pull.closed", "closed pull request", Audience.PUBLIC),
    EventType("pull.created", "first told of pull request", Audience.PUBLIC),
    EventType("pull.merged", "told of the merge of pull request", Audience.PUBLIC),
    EventType("pull.rejected", "rejected pull request", Audience.PUBLIC),
    EventType("pull.updated", "updated pull request", Audience.PUBLIC),
]
