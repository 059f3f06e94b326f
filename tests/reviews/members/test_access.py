from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import IntegrityError
from django.utils import timezone

from reviews.accounts.operations.accounts import issue_first_admin_link
from reviews.lib import limits
from reviews.models import Account, Invitation, RateCounter, Role, SignInLink, Subject, Token
from tests.bodies import PAGE, score
from tests.world import OPERATOR, PASSWORD, Caller, everything_stored, form_values, pointers, text

NEW_PASSWORD = "quite another password"


def sign_in(username="mana", password=PASSWORD, **client):
    return Caller(**client).post("/sign-in/", {"username": username, "password": password})


def member_path(caller):
    return f"/projects/acme/members/{caller.account.memberships.get().pk}/"


def expire(model):
    model.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


class TestSigningIn:
    @pytest.mark.parametrize(
        ("wanted", "landing"),
        [
            ("/backlog/?bucket=P0", "/backlog/?bucket=P0"),
            ("//other.example/", "/"),
            ("https://other.example/", "/"),
        ],
    )
    def test_it_returns_only_to_our_own_pages(self, world, wanted, landing):
        caller = Caller()
        fields = form_values(caller.client.get("/sign-in/", {"next": wanted, "format": "html"}))
        assert (
            caller.submit("/sign-in/", fields | {"username": "MANA", "password": PASSWORD})["Location"]
            == landing
        )
        assert caller.read("/account/")["username"] == "mana"

    def test_a_failure_tells_neither_which_was_wrong_nor_the_password(self, world):
        assert pointers(sign_in(password="wrong")) == pointers(sign_in("nobody"))
        assert list(pointers(sign_in("nobody"))) == ["/password"]
        page = Caller().submit("/sign-in/", {"username": "mana", "password": "my typo"})
        assert (form_values(page)["username"], b"my typo" in page.content) == ("mana", False)

    def test_failures_are_limited_per_account_and_successes_do_not_count(self, world):
        for _ in range(limits.FAILED_SIGN_INS_PER_ACCOUNT):
            assert sign_in().status_code == 200
            assert sign_in(password="wrong").status_code == 422
        refused = sign_in()
        assert (refused.status_code, refused.json()["is_retriable"]) == (429, True)
        assert 0 < int(refused["Retry-After"]) <= 15 * 60
        assert sign_in(world.reviewer.account.username).status_code == 200
        expire(RateCounter)
        assert sign_in().status_code == 200

    def test_failures_are_limited_per_address_whatever_it_claims_to_forward(self, world, monkeypatch):
        monkeypatch.setattr(limits, "FAILED_SIGN_INS_PER_ADDRESS", 2)
        statuses = [sign_in(f"guess{n}", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}").status_code for n in range(3)]
        assert statuses == [422, 422, 429]

    def test_it_needs_the_csrf_token_too(self, world):
        assert sign_in(enforce_csrf_checks=True).json()["code"] == "csrf_failed"

    def test_signing_out_ends_the_session(self, world):
        world.manager.submit("/sign-out/")
        assert (world.manager.get("/account/").status_code, Session.objects.count()) == (401, 0)

    def test_a_bot_can_have_no_password(self, world):
        assert sign_in("acme/ci", world.bot.account.password).status_code == 422
        world.bot.account.set_password(PASSWORD)
        with pytest.raises(IntegrityError):
            world.bot.account.save()


class TestPasswords:
    def test_a_change_needs_the_old_one_and_signs_other_browsers_out(self, world):
        other, path = Caller(world.manager.account), "/account/password/"
        change = {"current_password": PASSWORD, "new_password": NEW_PASSWORD}
        assert "/current_password" in pointers(world.manager.post(path, change | {"current_password": "no"}))
        assert (
            "too short"
            in pointers(world.manager.post(path, change | {"new_password": "x1y"}))["/new_password"]
        )
        world.manager.write(path, change)
        assert [each.get("/account/").status_code for each in (world.manager, other)] == [200, 401]
        assert sign_in(password=NEW_PASSWORD).status_code == 200

    def test_a_reset_link_works_once_and_demands_a_new_password(self, world):
        older, link = (world.admin.write("/people/mana/reset-link/")["link"] for _ in range(2))
        caller = Caller()
        assert (caller.get(older).status_code, caller.get(link).status_code) == (404, 200)
        assert "/new_password" in pointers(caller.post(link))
        caller.write(link, {"new_password": NEW_PASSWORD})
        assert caller.read("/account/")["username"] == "mana"
        assert (Caller().get(link).status_code, world.manager.get("/account/").status_code) == (404, 401)

    def test_the_first_admin_gets_a_link_until_they_have_a_password(self, world):
        world.person("admin")
        link = issue_first_admin_link(viewer=OPERATOR)
        assert (link.account.username, link.account.has_usable_password()) == ("admin-2", False)
        expire(SignInLink)
        assert Caller().post(f"/sign-in/{link.secret}/").status_code == 404
        caller = Caller()
        caller.write(f"/sign-in/{issue_first_admin_link(viewer=OPERATOR).secret}/")
        caller.write("/account/password/", {"new_password": NEW_PASSWORD})
        assert issue_first_admin_link(viewer=OPERATOR) is None

    def test_createsuperuser_makes_a_site_admin(self, world, monkeypatch):
        monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
        call_command("createsuperuser", username="boss", interactive=False)
        assert (sign_in("boss").status_code, Account.objects.get(username="boss").is_admin) == (200, True)

    def test_a_demoted_admins_links_end(self, world):
        world.admin.write("/people/mana/", {"is_admin": True})
        links = [
            world.admin.write(path)["link"]
            for path in ("/projects/acme/invitations/", "/people/mana/reset-link/")
        ]
        assert [world.admin.get(link).status_code for link in links] == [200, 200]
        world.manager.write("/people/root/", {"is_admin": False})
        assert [world.admin.get(link).status_code for link in links] == [404, 404]

    def test_the_last_admin_stays(self, world):
        assert world.admin.post("/people/root/", {"is_admin": False}).json()["code"] == "last_admin"


class TestInvitations:
    def link(self, world, role="reviewer", by=None):
        return (by or world.manager).write("/projects/acme/invitations/", {"role": role})["link"]

    def test_a_newcomer_joins_once_and_a_mistake_does_not_use_the_link_up(self, world):
        link, caller = self.link(world), Caller()
        assert link.split("/")[-2] not in everything_stored()
        assert "/username" in pointers(caller.post(link, {"username": "Mana", "password": PASSWORD}), 409)
        assert "/password" in pointers(caller.post(link, {"username": "new", "password": "password123"}))
        caller.write(link, {"username": "new", "password": PASSWORD})
        assert caller.read("/projects/acme/")["role"] == "reviewer"
        assert world.outsider.post(link).json()["code"] == "dead_link"

    def test_it_raises_a_role_and_never_lowers_one(self, world):
        assert world.viewer.write(self.link(world))["role"] == "reviewer"
        assert world.manager.write(self.link(world, "viewer"))["role"] == "manager"

    def test_it_stays_open_after_its_maker_or_a_member_who_gains_nothing(self, world):
        link = self.link(world, by=world.admin)
        assert "You are already a reviewer of Acme" in text(world.reviewer.open(link))
        answers = [each.write(link) for each in (world.admin, world.manager, world.reviewer, world.outsider)]
        assert [(each["role"], each["accepted"]) for each in answers] == [
            ("manager", False),
            ("manager", False),
            ("reviewer", False),
            ("reviewer", True),
        ]
        landing = world.manager.submit(self.link(world))["Location"]
        assert "The invitation is unused" in text(world.manager.open(landing))

    def test_it_ends_by_expiry_by_revocation_or_with_its_makers_role(self, world):
        expired = self.link(world)
        expire(Invitation)
        revoked = self.link(world)
        world.manager.write(f"/projects/acme/invitations/{Invitation.objects.latest('id').pk}/revoke/")
        second = Caller(world.person("second", Role.MANAGER))
        orphaned = self.link(world, "manager", by=second)
        assert world.outsider.get(orphaned).status_code == 200
        world.manager.write(member_path(second), {"role": "viewer"})
        assert [world.outsider.post(each).status_code for each in (expired, revoked, orphaned)] == [404] * 3
        assert not world.outsider.account.memberships.exists()


class TestMembers:
    def test_a_project_keeps_a_person_as_manager(self, world):
        world.manager.write("/projects/acme/bots/", {"name": "boss", "role": "manager"})
        path = member_path(world.manager)
        assert world.manager.post(path, {"role": "viewer"}).json()["code"] == "last_manager"
        assert world.manager.post(f"{path}remove/").json()["code"] == "last_manager"

    def test_leaving_ends_access_and_keeps_the_reviews(self, world):
        subject = world.subject()
        world.reviewer.write(f"{subject}reviews/", {"scores": [score()]})
        script = world.token_of(world.reviewer.account, "review")
        world.reviewer.write(f"{member_path(world.reviewer)}remove/")
        assert [each.get(subject).status_code for each in (world.reviewer, script)] == [404, 404]
        assert world.manager.read(subject)["scores"][0]["author"]["username"] == "remy"

    def test_a_bot_outlives_its_creator_and_its_name_is_the_projects_own(self, world):
        creator = Caller(world.person("second", Role.MANAGER))
        creator.write("/projects/acme/bots/", {"name": "deploy"})
        token = creator.write("/projects/acme/bots/deploy/tokens/", {"name": "CI", "scopes": ["review"]})[
            "token"
        ]
        world.manager.write(f"{member_path(creator)}remove/")
        assert (
            Caller(token=token).post("/projects/acme/subjects/", {"title": "A", "rubric": PAGE}).status_code
            == 201
        )
        assert world.manager.post("/projects/acme/bots/", {"name": "deploy"}).status_code == 409
        world.outsider.write("/projects/", {"name": "Theirs"})
        assert world.outsider.post("/projects/theirs/bots/", {"name": "deploy"}).status_code == 201

    def test_a_removed_bot_comes_back_without_its_tokens(self, world):
        world.manager.write(f"{member_path(world.bot)}remove/")
        world.manager.write("/projects/acme/bots/", {"name": "ci"})
        assert (world.bot.get("/projects/acme/").status_code, Account.objects.filter(name="ci").count()) == (
            401,
            1,
        )


class TestTokens:
    def test_a_token_is_shown_once_and_stored_only_as_a_hash(self, world):
        fields = form_values(world.manager.open("/tokens/")) | {"name": "Script"}
        assert world.manager.submit("/tokens/", fields).status_code == 303
        stored = everything_stored()
        secret = text(world.manager.open("/tokens/"), "#secret")
        assert Caller(token=secret).read("/projects/acme/")["scopes"] == ["read"]
        assert secret not in stored + text(world.manager.open("/tokens/"))

    @pytest.mark.parametrize(
        ("scope", "statuses"),
        [
            ("read", [403, 403]),
            ("delta", [403, 403]),
            ("report", [403, 403]),
            ("review", [201, 403]),
            ("manage", [201, 200]),
        ],
    )
    def test_scopes(self, world, scope, statuses):
        subject, caller = world.subject(), world.token_of(world.manager.account, scope)
        assert caller.get(subject).status_code == 200
        writes = caller.post(f"{subject}reviews/", {"scores": [score()]}), caller.post(f"{subject}archive/")
        assert [each.status_code for each in writes] == statuses
        stored = Subject.objects.get()
        assert (stored.version, bool(stored.archived_at)) == (
            scope in ("review", "manage"),
            scope == "manage",
        )

    def test_a_token_is_never_stronger_than_its_owner(self, world):
        asked = {"name": "A", "scopes": ["manage"], "project": "acme"}
        assert "manager role" in pointers(world.reviewer.post("/tokens/", asked))["/scopes"]
        subject, caller = world.subject(), world.token_of(world.reviewer.account, "manage")
        assert caller.post(f"{subject}archive/").status_code == 403
        world.manager.write(member_path(world.reviewer), {"role": "viewer"})
        assert caller.post(f"{subject}reviews/", {"scores": [score()]}).status_code == 403

    def test_a_token_makes_no_credentials_for_a_person(self, world):
        caller = world.token_of(world.admin.account, "manage")
        assert caller.post("/projects/", {"name": "Allowed"}).status_code == 201
        for path in ("/tokens/", "/account/password/", "/people/mana/reset-link/"):
            assert caller.post(path).status_code == 403
        assert caller.post("/people/mana/", {"is_admin": True}).status_code == 403
        assert not Account.objects.get(username="mana").is_admin
        assert (Token.objects.count(), SignInLink.objects.count()) == (1, 0)

    def test_a_confined_token_works_in_its_project_alone(self, world):
        world.manager.write("/projects/", {"name": "Other"})
        caller = world.token_of(world.manager.account, "manage", project=world.project)
        assert [each["slug"] for each in caller.read("/projects/")["results"]] == ["acme"]
        assert [
            caller.post("/projects/", {"name": "New"}).status_code,
            caller.get("/tokens/").status_code,
        ] == [403, 403]

    def test_an_admins_confined_token_has_no_role_elsewhere(self, world):
        world.manager.write("/projects/", {"name": "Open", "public": True})
        world.manager.write("/projects/", {"name": "Private"})
        caller = world.token_of(world.admin.account, "manage", project=world.project)
        assert {each["slug"] for each in caller.read("/projects/")["results"]} == {"acme", "open"}
        refused = caller.post("/projects/open/", {"name": "Renamed"})
        assert (refused.status_code, refused.json()["code"]) == (403, "token_too_weak")
        assert world.manager.read("/projects/open/")["name"] == "Open"

    def test_outside_a_project_a_token_needs_the_manage_scope(self, world):
        refused = world.token_of(world.manager.account, "review").post("/projects/", {"name": "New"})
        assert (refused.status_code, refused.json()["code"]) == (403, "token_too_weak")
        assert [each["slug"] for each in world.manager.read("/projects/")["results"]] == ["acme"]

    def test_a_token_ends_at_the_instant_of_its_expiry(self, world, clock):
        caller = world.token_of(world.manager.account, "read")
        Token.objects.update(expires_at=clock.START + timedelta(seconds=1))
        assert caller.read("/account/")["username"] == "mana"
        Token.objects.update(expires_at=clock.START)
        assert caller.get("/account/").json()["detail"] == "This token expired on 2030-01-01."

    def test_an_inactive_accounts_token_is_refused_even_if_it_was_never_revoked(self, world):
        caller = world.token_of(world.manager.account, "read")
        Account.objects.update(is_active=False)
        refused = caller.get("/projects/acme/")
        assert (refused.status_code, refused.json()["code"]) == (401, "bad_token")

    def test_a_token_ends_by_expiry_or_revocation_and_then_reads_nothing(self, world):
        world.make_public()
        expired = world.token_of(world.manager.account, "read")
        expire(Token)
        revoked = world.token_of(world.manager.account, "read")
        revoked.write(f"/tokens/{revoked.token.pk}/revoke/")
        answers = [each.get("/projects/acme/") for each in (expired, revoked, Caller(token="anl_made_up"))]
        assert [(each.status_code, each.json()["code"]) for each in answers] == [(401, "bad_token")] * 3
        assert "expired on" in answers[0].json()["detail"]
        assert answers[0]["WWW-Authenticate"].startswith("Bearer")


def test_deactivating_ends_every_way_in_for_good_and_keeps_the_history(world):
    subject = world.subject("Pricing", 2)
    token = world.token_of(world.manager.account, "read")
    links = [
        world.manager.write("/projects/acme/invitations/")["link"],
        world.admin.write("/people/mana/reset-link/")["link"],
    ]
    credentials = {"username": "mana", "password": PASSWORD}
    world.admin.write("/people/mana/", {"is_active": False})
    assert Caller().post("/sign-in/", credentials).status_code == 422
    assert world.viewer.read(subject)["scores"][0]["author"]["username"] == "mana"
    assert world.admin.post(subject, {"owner": "mana"}).status_code == 422
    assert world.admin.post("/people/mana/reset-link/").status_code == 409
    assert b"Deactivated" in world.viewer.open("/projects/acme/members/").content

    world.admin.write("/people/mana/", {"is_active": True})
    assert [each.get(subject).status_code for each in (world.manager, token)] == [401, 401]
    assert [world.anonymous.get(link).status_code for link in links] == [404, 404]
    assert Caller().post("/sign-in/", credentials).status_code == 200
    assert world.admin.post("/people/root/", {"is_active": False}).json()["code"] == "last_admin"
