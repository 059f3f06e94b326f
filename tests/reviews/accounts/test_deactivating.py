from reviews.models import Role
from tests.world import form_values, text

MANA, LOG = "/people/mana/", "/projects/acme/events/"


def test_the_projects_that_lose_their_last_manager_are_named_before_and_after(world):
    world.manager.write("/projects/", {"name": "Shop"})
    world.manager.write("/projects/acme/bots/", {"name": "boss", "role": "manager"})
    page = world.admin.open(MANA)
    assert "mana is the only manager of Acme, Shop. Deactivating them leaves no manager" in text(page)
    landing = world.admin.submit(MANA, form_values(page) | {"is_active": "false"})["Location"]
    assert "mana is deactivated, which leaves Acme and Shop with no manager." in text(
        world.admin.open(landing)
    )


def test_only_an_active_person_counts_as_another_manager(world):
    world.person("second", Role.MANAGER)
    assert world.admin.write("/people/second/", {"is_active": False})["only_manager_of"] == []
    assert world.admin.write(MANA, {"is_active": False})["only_manager_of"] == [
        {"href": "/projects/acme/", "slug": "acme", "name": "Acme"}
    ]


def test_the_logs_say_who_was_deactivated(world, clock):
    world.token_of(world.reviewer.account, "read", project=world.project)
    world.admin.write("/people/remy/", {"is_active": False})
    assert "root deactivated the account remy" in text(world.admin.open("/activity/"))
    log = text(world.manager.open(LOG))
    assert "root deactivated the account of remy" in log
    assert "ended_at" not in log
    world.make_public()
    world.subject("Pricing", 0, 0, 0, 0, 0)
    world.waive("pricing")
    assert {each["known_as"] for each in world.anonymous.read("/activity/")["results"]} == {None}
