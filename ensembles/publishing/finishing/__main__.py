"""A project's post-render script: ``python -m ensembles.publishing.finishing``."""

from pathlib import Path

from ensembles.publishing.finishing.site import Site

site = Site()
site.finish(sorted(Path().glob("*.qmd")) + sorted(Path().glob("[!_.]*/**/*.qmd")))
site.save()
