from playwright.sync_api import expect


def test_the_interactive_page_changes_things_and_loads_nothing_from_elsewhere(page, server):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/v1/docs/")
    page.locator("#operations-indexing-indexing_resume_create").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"paused": false')
    assert all(url.startswith((server.url, f"blob:{server.url}")) for url in requested)
