"""Every secret here is made up, and most are built from parts so that no scanner takes them for real."""

from hashlib import sha256
from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.lib.sensitive import find_sensitive, kind_of

FILLER = "a1B2c3D4e5" * 5


@pytest.mark.parametrize(
    "text",
    [
        "password=hunter",
        "Password: hunter",
        "the password is Hunter2 today",
        '{"password": "correct horse"}',
        "db_password = swordfish",
        "ｐａｓｓｗｏｒｄ=hunter2",
        "pass\u200bword=hunter2",
        "password: $ecret123",
        "password  =  (Hunter2x",
        "PGPASSWORD=hunter",
        "dbPassword=hunter",
        "Sign in with pw: Hunter2x",
        "curl -u bob:hunter https://shop.example",
        "login --password hunter",
        "x " * 7000 + "password=hunter",
        "Authorization: Token 9944b09199c62bcf",
        "Basic dXNlcjpwYXNzd29yZA== basic something",
        "cf_clearance=abc; _ga=1",
        "gb82-west-1234-5698-7654-32",
        "6445644564456445",
        "data:;base64,AAAA",
        "Cookie: theme=dark; id=1",
        "set-cookie: a=b",
        "sessionid=abcdef123456",
        "https://shop.example/cart;jsessionid=0A1B2C3D",
        f"Authorization: Bearer {FILLER}",
        "bearer abc123def456",
        "Basic dXNlcjpwYXNzd29yZA==",
        "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln",
        *(
            prefix + FILLER
            for prefix in ("sk-", "sk-proj-", "sk_live_", "ghp_", "glpat-", "xoxb-", "anl_", "aa_agent_")
        ),
        "AKIA" + "A1B2C3D4E5F6G7H8",
        "-----BEGIN RSA PRIVATE" + " KEY-----",
        "4111111111111111",
        "paid with 4111 1111 1111 1111.",
        "card-5555-5555-5555-4444",
        "order 12 4111 1111 1111 1111 12/30",
        "3782 822463 10005",
        "GB82WEST12345698765432",
        "to DE89 3704 0044 0532 0130 00 TODAY",
        "account number: 12345678",
        "cvv=123",
        "https://user:pw@shop.example/",
        "https://tokenonly@shop.example/",
        "user:pw@shop.example",
        "https://shop.example/?access_token=abc",
        "https://shop.example/#token=abcdef",
        "https://shop.example/?next=%2Fa%3Fapi_key%3Dabc123",
        f"https://files.example/a.zip?X-Amz-Signature={FILLER}",
        "data:image/png;base64,AAAA",
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB",
        "/9j/4AAQSkZJRgABAQAAAQABAAD",
        "<!DOCTYPE html><p>Hi",
        "<div><p>Your order</p></div>",
    ],
)
def test_refused(text):
    assert kind_of(text)


@pytest.mark.parametrize(
    "text",
    [
        "https://shop.example/account/password-reset?step=2&lang=en#top",
        "https://medium.example/@someone/a-post?key=pricing",
        "https://api.example/items?page_token=abc123&pageToken=def456",
        "https://shop.example:8443/orders/20301231120000?ts=1893456000000",
        "https://traces.example/sessions/123456/task-runner-sk-abcdefghijklmnopqrstuvwxyz",
        "s3://bucket/runs/2030/01/01/trace.json",
        "mailto:help@shop.example",
        "account.password_reset",
        "login_required",
        "auth.password:reset",
        "session:8f3a2b",
        "cookie:banner",
        "otp_120s_timeout",
        'Accept cookies: click "Accept all".',
        'Dismiss cookies: "Reject all"',
        "The session is 15 minutes long.",
        "The secret is NOT shown again.",
        "Go to Settings > Password: Change",
        "Wait for the OTP: 120 seconds at most",
        "Check the <head> for JSON-LD",
        "password=${SHOP_PASSWORD}",
        "https://t.example/?session=3f2b8c1e-5d4a-4b6f-9a7e-1c2d3e4f5a6b&sid=12&code=SUMMER2026-SALE-20",
        "https://t.example/?key=traces/2026/12/25/run.zip",
        "abfss://traces@acct.dfs.example/run.zip",
        "Enter the password when the user gives it",
        "Password: ask the user for it",
        "The session is expired",
        "token=[redacted]",
        "password: ********",
        "Uses bearer authentication",
        "Basic checkout flow",
        "Click the <button> called Pay",
        "redacted_screenshot",
        "atr_4111111111111111",
        "4111111111111112",
        "01ARZ3NDEKTSV4RRFFQ69G5FAV",
        "claude-sonnet-4-20250514",
        "Chromium 131.0.6778.85",
    ],
)
def test_passed(text):
    assert kind_of(text) is None


@given(st.binary(min_size=16, max_size=16))
def test_hashes_and_ids_pass(seed):
    digest = sha256(seed).hexdigest()
    for text in (
        digest,
        f"sha256:{digest}",
        digest.upper(),
        str(UUID(bytes=seed)),
        f"https://x.example/t/{digest[:40]}",
    ):
        assert kind_of(text) is None


def test_a_key_tells_what_its_value_is_but_not_of_a_capability():
    capabilities = {"cookies": True, "session": "ephemeral", "max_tokens": 4096, "password_manager": "vault"}
    capabilities |= {"cookie": "first-party", "otp": "email", "cost_per_token": 0.002, "version_pin": "1.2"}
    capabilities |= {"stores_password": "never", "session_id": "3f2b8c1e-5d4a-4b6f-9a7e-1c2d3e4f5a6b"}
    capabilities |= {"friction": ["password", "2fa_user_present"], "screenshot": "supported"}
    assert list(find_sensitive({"capabilities": capabilities, "token_cost_usd": 0.5})) == []
    secrets = {
        "apiKey": "abc",
        "cookies": [{"name": "a", "value": "abc123def"}],
        "pw": "$ecret",
        "screenshot": "Qk0A" * 99,
        "card": 4111111111111111,
        "cvv": 123,
    }
    secrets |= {"header": ["X-Api-Key", "abc123def456"], "field": {"name": "password", "value": "hunter"}}
    assert [each.pointer for each in find_sensitive({"a": secrets})] == [f"/a/{key}" for key in secrets]


def test_a_secret_that_is_a_key_is_not_repeated_in_the_pointer():
    assert [each.pointer for each in find_sensitive({"a": [{"password=hunter2": 1}]})] == ["/a/0"]
