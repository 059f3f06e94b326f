from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [EventType("rubric.adopted", "adopted a rubric", Audience.PUBLIC)]
