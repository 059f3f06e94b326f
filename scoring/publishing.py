from django.core.exceptions import ImproperlyConfigured

from scoring.models import RubricVersion
from scoring.rubric import Definition, Rubric
from scoring.shipped import shipped_definitions


def store(definition: Definition, *, uploaded: bool) -> tuple[RubricVersion, bool]:
    """Get or create the row for this key and version. Return it, and whether it is new."""
    rubric = Rubric.from_definition(definition)
    return RubricVersion.objects.get_or_create(
        id=rubric.id,
        defaults={
            "key": rubric.key,
            "version": rubric.version,
            "definition": definition,
            "dimension_count": len(rubric.dimensions),
            "uploaded": uploaded,
        },
    )


def publish(definition: Definition) -> RubricVersion:
    """Store a shipped version, unless it is there already or an admin's upload has taken its number."""
    row, _ = store(definition, uploaded=False)
    if row.definition != definition and not row.uploaded:
        raise ImproperlyConfigured(
            f"Rubric {row.id} differs from the version that this database's reviews were scored under. "
            f"Restore its file, and publish the change as version {row.version + 1}."
        )
    return row


def publish_shipped() -> None:
    for definition in shipped_definitions():
        publish(definition)
