from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [EventType("rubric.published", "published the rubric", Audience.SITE_ADMINS)]
