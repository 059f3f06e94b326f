from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [EventType("import.asked", "started an import of", Audience.MEMBERS)]
