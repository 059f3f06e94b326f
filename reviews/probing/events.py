from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("allowed_range.added", "let probes fetch from", Audience.SITE_ADMINS),
    EventType("allowed_range.removed", "stopped probes fetching from", Audience.SITE_ADMINS),
    EventType("probe.asked", "asked for evidence to be gathered", Audience.MEMBERS),
    EventType("probe.uploaded", "uploaded a probe's findings", Audience.MEMBERS),
    EventType("site.asked", "asked for the pages of", Audience.MEMBERS),
]
