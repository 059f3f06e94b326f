from tests.bodies import rubric_of
from tests.reviews.rubrics.test_rubric_versions import levels, scored
from tests.world import text


def test_two_versions_of_a_rubric_share_their_fixes_and_one_heat_map(world):
    definition = rubric_of(4)
    world.publish(definition)
    scored(world, "Old", 0, 0, 2, 0)
    definition["dimensions"][0]["anchors"][1] = "Stricter"
    definition["dimensions"][3]["key"] = "d9"
    world.publish(definition)
    world.manager.write("/projects/", {"name": "Other"})
    new = world.subject("New", rubric="docs", project="other")
    world.manager.write(f"{new}reviews/", {"scores": [*levels(0, 1, 1), {**levels(0)[0], "dimension": "d9"}]})

    dashboard = world.manager.read("/dashboard/")
    best = dashboard["best_fixes"][0]
    assert (best["key"], best["lifts"], best["anchor"]) == ("d0-to-1", 2, "Stricter")
    assert [each["key"] for each in dashboard["best_fixes"]].count("d0-to-1") == 1
    [heat_map] = dashboard["heat_maps"]
    assert [row["title"] for row in heat_map["rows"]] == ["Old", "New"]
    assert {each["dimension"]: each["subjects_by_level"] for each in heat_map["columns"]} == {
        "d0": [2, 0, 0],
        "d1": [1, 1, 0],
        "d2": [0, 1, 1],
        "d9": [1, 0, 0],
    }
    assert "Versions 1, 2 are in use" in text(world.manager.open("/dashboard/"))
