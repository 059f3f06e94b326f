from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("challenge.dismissed", "dismissed the challenge to", Audience.PUBLIC),
    EventType("challenge.lapsed", "overtook the challenge to", Audience.PUBLIC),
    EventType("challenge.opened", "challenged", Audience.PUBLIC),
    EventType("challenge.upheld", "upheld the challenge to", Audience.PUBLIC),
    EventType("challenge.withdrawn", "withdrew the challenge to", Audience.PUBLIC),
    EventType("round.cancelled", "cancelled a blind round", Audience.MEMBERS),
    EventType("round.opened", "asked for blind reviews", Audience.MEMBERS),
    EventType("round.settled", "settled a blind round", Audience.MEMBERS),
    EventType("round.submitted", "submitted a blind review", Audience.MEMBERS),
]
