from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("follow_up.added", "added the follow-up", Audience.PUBLIC),
    EventType("follow_up.edited", "edited the follow-up", Audience.PUBLIC),
]
