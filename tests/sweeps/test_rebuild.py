"""Two builds, in different folders, give the same site byte for byte."""

from ensembles.publishing.paths import TOOLS


def test_two_builds_are_identical(copy_checkout, run):
    def build():
        folder = copy_checkout()
        quarto = TOOLS / "bin/quarto"
        run(quarto, "render", "--to", "html", cwd=folder, PYTHONPATH=str(folder))
        site = folder / "_book"
        return site, {p.relative_to(site): p.read_bytes() for p in site.rglob("*") if p.is_file()}

    (first, before), (second, after) = build(), build()
    assert any(path.suffix == ".svg" for path in before)
    differing = [str(path) for path in before | after if before.get(path) != after.get(path)]
    assert not differing, f"See: diff -r {first} {second}"
