from playwright.sync_api import expect


def test_an_old_browser_is_told_so_and_downloads_nothing(new_tab, site):
    tab, asked = new_tab(), []
    tab.page.add_init_script("delete window.DecompressionStream")
    tab.page.on("request", lambda request: asked.append(request.url))
    tab.go(f"{site}logic/", lesson=False, wait_until="commit")
    expect(tab.page.get_by_role("alert")).to_contain_text("This browser is too old")
    tab.page.wait_for_function("document.readyState === 'complete'")
    assert asked == [f"{site}logic/"]
