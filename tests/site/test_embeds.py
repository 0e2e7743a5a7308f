"""Several embeds in a page of notes on another origin."""

from playwright.sync_api import expect

from tests.support.sites import hosting

EMBEDS = ("rows/?cards=plane,bar&hidden=3", "logic/?cards=network,bar", "rows/?cards=loss,bar")


def step_to(embed, epoch):
    embed.get_by_role("button", name="Step", exact=True).click()
    expect(embed.get_by_test_id("epoch")).to_have_text(str(epoch), timeout=120_000)


def test_embeds_start_one_python_when_one_is_seen_and_outlast_each_other(browser, site, tmp_path):
    frames = (f'<iframe src="{site}{each}" width=500 height=400></iframe>' for each in EMBEDS)
    gap = '<div style="height: 3000px"></div>'
    (tmp_path / "index.html").write_text(gap + gap.join(frames))
    with hosting(tmp_path) as notes, browser.new_context() as context:
        page = context.new_page()
        page.goto(notes.url)
        embeds = [page.frame_locator(f'[src$="{each}"]') for each in EMBEDS]
        for embed in embeds:
            expect(embed.locator(".app.ready")).to_be_attached()
        assert not page.workers

        for embed in embeds:
            step_to(embed, 1)
        assert len(page.workers) == 1

        picture = embeds[2].locator("[data-picture=loss]").element_handle()
        picture.owner_frame().wait_for_function(
            "(box) => box.figure.store.values.kept", arg=picture
        )
        with page.expect_worker():
            page.locator("iframe").first.evaluate("(frame) => frame.remove()")
        step_to(embeds[2], 2)
