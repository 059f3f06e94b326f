from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("account.created", "created the account", Audience.MEMBERS),
    EventType("account.edited", "edited the account", Audience.SITE_ADMINS),
    EventType("account.password_changed", "changed the password", Audience.SITE_ADMINS),
    EventType("sign_in_link.created", "made a sign-in link", Audience.SITE_ADMINS),
    EventType("sign_in_link.revoked", "revoked a sign-in link", Audience.SITE_ADMINS),
    EventType("sign_in_link.used", "used a sign-in link", Audience.SITE_ADMINS),
]
