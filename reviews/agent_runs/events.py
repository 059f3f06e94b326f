from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("link.added", "linked it to", Audience.MEMBERS),
    EventType("link.removed", "removed its link to", Audience.MEMBERS),
    EventType("recipe.approved", "approved recipe", Audience.PUBLIC),
    EventType("recipe.erased", "erased recipe", Audience.MEMBERS),
    EventType("recipe.proposed", "proposed recipe", Audience.MEMBERS),
    EventType("recipe.retired", "retired recipe", Audience.MEMBERS),
    EventType("run.dismissed", "dismissed run", Audience.MEMBERS),
    EventType("run.erased", "erased the details of run", Audience.MEMBERS),
    EventType("run.received", "received, with no token, run", Audience.MEMBERS),
    EventType("run.reported", "reported run", Audience.PUBLIC),
    EventType("run.restored", "restored run", Audience.MEMBERS),
    EventType("run.trusted", "trusted run", Audience.MEMBERS),
]
