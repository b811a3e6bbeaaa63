"""Sphinx extension: Binder and Colab buttons, if the repository's address on GitHub is known."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from docutils import nodes

GITHUB = re.compile(r"(?:^|[@/])github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")


def setup(app: Any) -> dict[str, bool]:
    app.add_config_value("repository_address", "", "env")
    app.connect("config-inited", switch_on)
    app.connect("doctree-read", add_colab_note)
    return {"parallel_read_safe": True}


def find_address(folder: Path) -> str:
    """From GitHub Actions, or else from the remote ``origin``, less any credentials in it."""
    if name := os.environ.get("GITHUB_REPOSITORY"):
        return f"https://github.com/{name}"
    if not shutil.which("git"):
        return ""
    command = ["git", "remote", "get-url", "origin"]
    remote = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout.strip()
    found = GITHUB.search(remote)
    return f"https://github.com/{found[1]}" if found else ""


def switch_on(app: Any, config: Any) -> None:
    config.repository_address = address = find_address(Path(app.srcdir))
    if address:
        config.html_theme_options.update(
            repository_url=address,
            repository_branch="main",
            use_repository_button=True,
            launch_buttons={
                "notebook_interface": "jupyterlab",
                "binderhub_url": "https://mybinder.org",
                "colab_url": "https://colab.research.google.com",
            },
        )


def add_colab_note(app: Any, page: nodes.document) -> None:
    """Binder installs from environment.yml, but Colab opens the notebook alone."""
    address = app.config.repository_address
    if address and app.env.docname.startswith("notebooks/"):
        note = nodes.paragraph(text="On Colab, first run ", classes=["colab-note"])
        note += nodes.literal(text=f'%pip install "basketlab[book] @ git+{address}"')
        page.next_node(nodes.section).insert(1, note)
