import pytest
from django.core.exceptions import ImproperlyConfigured

from scoring.buckets import Bucket
from scoring.models import RubricVersion, load_rubric
from scoring.publishing import publish
from scoring.rubric import Rubric
from scoring.shipped import shipped_definitions, shipped_rubric

RUBRICS = [Rubric.from_definition(definition) for definition in shipped_definitions()]


@pytest.mark.parametrize("rubric", RUBRICS, ids=lambda rubric: rubric.id)
def test_bands_cover_every_score_once(rubric):
    ceiling = 100 if rubric.runs else rubric.scale or sum(dimension.top for dimension in rubric.dimensions)
    covered = [score for band in rubric.bands for score in range(band.lowest, band.highest + 1)]
    assert covered == list(range(ceiling + 1))
    assert [band.bucket for band in rubric.bands] == list(Bucket)


@pytest.mark.parametrize("rubric", RUBRICS, ids=lambda rubric: rubric.id)
def test_all_wording_is_text(rubric):
    """A stray colon turns a YAML line into a mapping."""
    for dimension in rubric.dimensions:
        anchors = [line for anchor in dimension.anchors for line in (anchor.text, *anchor.patterns)]
        for line in (dimension.question, *dimension.notes, *dimension.examine, *anchors):
            assert isinstance(line, str)
            assert line.count("`") % 2 == 0


def test_the_project_rubric_has_its_patterns_files_and_conditions():
    dimensions = shipped_rubric("agent-surface").dimensions
    assert [dimension.top for dimension in dimensions] == [3] * 10
    assert all(
        dimension.examine and all(each.patterns for each in dimension.anchors) for dimension in dimensions
    )
    conditional = [dimension.key for dimension in dimensions if dimension.not_applicable_when]
    assert conditional == ["cli-design", "discovery-aeo", "retrievability"]


def test_migrating_publishes_the_shipped_rubrics(db):
    assert [load_rubric(rubric.id) for rubric in RUBRICS] == RUBRICS


def test_a_published_version_never_changes(db):
    definition = shipped_definitions()[0]
    with pytest.raises(ImproperlyConfigured, match="as version 2"):
        publish({**definition, "summary": "Reworded"})
    with pytest.raises(TypeError, match="never changes"):
        RubricVersion.objects.first().save()
