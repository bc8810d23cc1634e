from playwright.sync_api import expect


def test_the_interactive_page_works_under_the_content_security_policy(page):
    page.goto("/api/v1/docs/")
    operation = page.locator("#operations-indexing-indexing_resume_create")
    operation.click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text('"paused": false')
