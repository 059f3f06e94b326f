from reviews.core.event_types import Audience, EventType

EVENT_TYPES = [
    EventType("project.created", "created the project", Audience.MEMBERS),
    EventType("project.edited", "edited the project", Audience.MEMBERS),
    EventType("subject.archived", "archived it", Audience.PUBLIC),
    EventType("subject.assigned", "assigned it", Audience.PUBLIC),
    EventType("subject.created", "added it", Audience.PUBLIC),
    EventType("subject.edited", "edited it", Audience.PUBLIC),
    EventType("subject.restored", "restored it", Audience.PUBLIC),
    EventType("subject.tagged", "changed its tags", Audience.PUBLIC),
]
