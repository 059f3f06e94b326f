import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_a_slash_leads_to_search_and_from_there_to_a_curl_line(team):
    subject = team.subject("Lighthouse keepers", 1)
    page = team.join()
    page.keyboard.press("/")
    page.keyboard.type("lighthouse/")
    expect(page.locator("#search")).to_have_value("lighthouse/")
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Lighthouse keepers").click()
    page.get_by_text("Use this from code").click()
    expect(page.locator("#call-1")).to_contain_text(subject)
