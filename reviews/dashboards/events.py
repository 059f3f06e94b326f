from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("badge.created", "made a badge address", Audience.MANAGERS),
    EventType("badge.revoked", "revoked a badge address", Audience.MANAGERS),
]
