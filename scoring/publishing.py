from django.core.exceptions import ImproperlyConfigured

from scoring.models import RubricVersion
from scoring.rubric import Definition, Rubric
from scoring.shipped import shipped_definitions


def publish(definition: Definition) -> RubricVersion:
    """Store a rubric version, unless it is there already."""
    rubric = Rubric.from_definition(definition)
    row, _ = RubricVersion.objects.get_or_create(
        id=rubric.id,
        defaults={
            "key": rubric.key,
            "version": rubric.version,
            "definition": definition,
            "dimension_count": len(rubric.dimensions),
        },
    )
    if row.definition != definition:
        raise ImproperlyConfigured(
            f"Rubric {rubric.id} differs from the version that this database's reviews were scored under. "
            f"Restore its file, and publish the change as version {rubric.version + 1}."
        )
    return row


def publish_shipped() -> None:
    for definition in shipped_definitions():
        publish(definition)
