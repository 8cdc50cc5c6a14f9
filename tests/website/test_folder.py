import shutil

from tests.support.editions import few_pages
from tests.support.tracker import contents


def test_a_private_site_is_never_in_a_public_one(updated, tmp_path):
    before, www = contents(updated.site), tmp_path / "www"
    with few_pages():
        said = updated("report", "--private")
    assert said.out == f"Open {updated.home / 'site-private/index.html'}\n"
    shutil.copytree(updated.site, www)
    (tmp_path / "link").symlink_to(updated.site)
    for out in (updated.site, updated.site / "a/b", www, www / "team", tmp_path / "link/team"):
        assert "is in the public site" in updated("report", "--private", "--out", out, status=2).err

    shutil.copytree(updated.home / "site-private", www / "a/team")
    (tmp_path / "linking").mkdir()
    (tmp_path / "linking/team").symlink_to(updated.home / "site-private")
    for out in (www, www / "a", tmp_path / "linking", updated.home / "site-private"):
        for command in ("report", "update"):
            assert "would hold the private site" in updated(command, "--out", out, status=2).err
    assert contents(updated.site) == before
