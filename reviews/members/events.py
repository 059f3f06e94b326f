from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("invitation.accepted", "accepted an invitation", Audience.MANAGERS),
    EventType("invitation.created", "made an invitation", Audience.MANAGERS),
    EventType("invitation.revoked", "revoked an invitation", Audience.MANAGERS),
    EventType("member.added", "added the member", Audience.MEMBERS),
    EventType("member.deactivated", "deactivated the account of", Audience.MEMBERS),
    EventType("member.reactivated", "reactivated the account of", Audience.MEMBERS),
    EventType("member.removed", "removed the member", Audience.MEMBERS),
    EventType("member.role_changed", "changed the role of", Audience.MEMBERS),
    EventType("token.created", "made the token", Audience.MANAGERS),
    EventType("token.edited", "set the highest tier of the token", Audience.MANAGERS),
    EventType("token.revoked", "revoked the token", Audience.MANAGERS),
]
