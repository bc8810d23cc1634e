import shutil

import requests
from playwright.sync_api import expect

from tests.api.serving import serving
from tests.browser.visitor import Visitor, answer, expect_first, press, results, search, sheet


def test_an_empty_library_asks_for_a_folder_and_fills_as_it_is_indexed(browser, samples, tmp_path):
    (tmp_path / "home/Pictures").mkdir(parents=True)
    (tmp_path / "home/Music").mkdir()
    shutil.copy(samples / "cat.png", tmp_path / "home/Pictures")
    with serving(tmp_path / "data") as server, Visitor(browser, server) as visitor:
        visitor.expects_errors("400")
        page = visitor.page
        visitor.sign_in(server.link)
        press(page, "Choose a folder")
        answer(page, "Add this folder", {"On the machine": str(tmp_path / "nowhere")})
        expect(sheet(page).get_by_role("alert")).to_contain_text("nowhere")
        answer(page, "Add this folder", {"On the machine": str(tmp_path / "home/Music")})
        expect(page.get_by_text("No photos were found")).to_be_visible()
        press(page, "Choose a folder")
        answer(page, "Add this folder", {"On the machine": str(tmp_path / "home/Pictures")})
        expect_first(page, "cat.png")

        page.get_by_role("link", name="Library").click()
        press(page, f"Forget {tmp_path / 'home/Pictures'}")
        answer(page, "Forget")
        expect(page.locator("#folders li")).to_have_count(1)
    assert (tmp_path / "home/Pictures/cat.png").exists()


def test_indexing_is_paused_resumed_and_asked_for_again(browser, indexed):
    with serving(indexed, "--no-indexing") as server, Visitor(browser, server) as visitor:
        page = visitor.page
        visitor.sign_in(server.link)
        page.goto("/library/")
        press(page, "Pause")
        expect(page.get_by_text("Indexing is paused")).to_be_visible()
        press(page, "Reindex…")
        sheet(page).get_by_label("Analysers").select_option("objects")
        answer(page, "Reindex")
        press(page, "Resume")
        page.goto("/")
        expect(page.get_by_label("Indexing")).to_contain_text("8 files waiting to be indexed")
        expect(page.get_by_label("Indexing")).to_contain_text("Glanced at8 of 8")


def test_a_failed_file_is_listed_with_its_reason(page, server):
    (failed,) = server.get("/api/v1/photos/", state="failed").json()["results"]
    page.goto("/library/")
    expect(page.locator("#failed li", has_text="broken.jpg")).to_contain_text(failed["error"])


def test_a_token_is_shown_once_and_works_until_revoked(page, server):
    page.goto("/account/")
    press(page, "Make a token")
    answer(page, "Make it", {"What is it for?": "my script"})
    headers = {"Authorization": f"Bearer {page.get_by_label('Copy it now').input_value()}"}
    assert requests.get(f"{server.url}/api/v1/search/?q=cat", headers=headers).ok
    page.keyboard.press("Escape")
    press(page, "Revoke my script")
    answer(page, "Revoke")
    expect(page.get_by_text("my script")).to_have_count(0)
    assert requests.get(f"{server.url}/api/v1/search/?q=cat", headers=headers).status_code == 401


def test_a_viewer_signs_in_and_sees_only_what_they_can_use(browser, server, page):
    page.goto("/account/")
    press(page, "Add an account")
    answer(page, "Add", {"User name": "grace", "Password": "compilers are fun"})
    expect(page.get_by_role("button", name="Edit grace")).to_be_visible()

    with Visitor(browser, server) as viewer:
        viewer.expects_errors("403")
        page = viewer.page
        page.goto("/words/?word=cat")
        page.get_by_label("User name").fill("grace")
        page.get_by_label("Password").fill("compilers are fun")
        press(page, "Sign in")
        expect(page.get_by_role("heading", name="cat", exact=True)).to_be_visible()
        expect(page.locator("main header, #word").get_by_role("button")).to_have_count(0)
        expect(page.get_by_role("link", name="Library")).to_have_count(0)

        search(page, "cat")
        results(page).first.click()
        expect(page.get_by_role("heading", name="In this photo")).to_be_visible()
        for name in "This is not", "Teach", "Reindex":
            expect(page.get_by_role("button", name=name)).to_have_count(0)
        assert page.goto("/library/").status == 403

        page.goto("/saved/")
        press(page, "Menu for grace")
        press(page, "Sign out")
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
