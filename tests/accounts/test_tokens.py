TOKENS = "/api/v1/tokens/"


def test_a_secret_is_shown_once_and_works_until_revoked(admin, stranger):
    made = admin.post(TOKENS, {"name": "shop", "search_only": True}).json()
    stranger.credentials(HTTP_AUTHORIZATION=f"Bearer {made['secret']}")

    assert made["secret"] not in admin.get(TOKENS).text
    assert stranger.get("/api/v1/search/").status_code == 200
    assert stranger.post(TOKENS, {"name": "wider"}).status_code == 403
    assert admin.delete(f"{TOKENS}{made['id']}/").status_code == 204
    assert stranger.get("/api/v1/search/").status_code == 401


def test_a_viewer_has_only_their_own_tokens(admin, viewer):
    everyones = admin.get(TOKENS).json()["results"]
    assert [token["account"] for token in everyones] == ["admin", "viewer"]
    assert viewer.get(TOKENS).json()["results"] == everyones[1:]
    assert viewer.delete(f"{TOKENS}{everyones[0]['id']}/").status_code == 404
    assert viewer.post(TOKENS, {"name": "x", "account": "admin"}).json()["account"] == "viewer"
