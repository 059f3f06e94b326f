from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("waiver.ended", "ended a waiver, since the bucket got worse", Audience.PUBLIC),
    EventType("waiver.expired", "saw a waiver expire", Audience.PUBLIC),
    EventType("waiver.extended", "extended a waiver", Audience.PUBLIC),
    EventType("waiver.granted", "granted a waiver", Audience.PUBLIC),
    EventType("waiver.revoked", "revoked a waiver", Audience.PUBLIC),
]
