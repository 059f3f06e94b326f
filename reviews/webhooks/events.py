from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("delivery.retried", "sent a delivery again to", Audience.MANAGERS),
    EventType("webhook.created", "added a webhook to", Audience.MANAGERS),
    EventType("webhook.edited", "edited the webhook to", Audience.MANAGERS),
    EventType("webhook.removed", "removed the webhook to", Audience.MANAGERS),
    EventType("webhook.tested", "sent a test to", Audience.MANAGERS),
]
