from reviews.models import Run
from tests.bodies import ROUTE
from tests.world import PREFLIGHT, RUNS, text


def test_stale_or_thin_evidence_is_not_shown_as_low_risk(world, clock):
    def risk():
        page = world.viewer.open(f"{PREFLIGHT}?site={ROUTE['site']}&task={ROUTE['task']}")
        return text(page, ".verdict .small").partition(" · ")[2]

    world.run()
    assert risk() == "unknown risk"
    for _ in range(4):
        world.run()
    assert risk() == "low risk"
    clock.advance(31)
    assert risk() == "unknown risk"
    assert "The score and risk level are the last known" in world.advice()["decision"]["rationale"]


def test_an_admins_token_for_one_project_keeps_to_its_tier(world):
    confined = world.token_of(world.admin.account, "report", project=world.project)
    confined.write(RUNS, {**ROUTE, "outcome": "success", "source_tier": "synthetic_canary"})
    assert Run.objects.get().tier == "attested_sdk"
