"""Build real sites with the mkdocs command, and serve them on loopback."""

import functools
import http.server
import json
import os
import subprocess
import sys
import threading
from contextlib import chdir, contextmanager

#: `make test-builders` runs the site's tests again with another builder and theme.
MKDOCS = [sys.executable, "-m", os.environ.get("SITE_BUILDER", "mkdocs")]
THEME = os.environ.get("SITE_THEME", "material")


def lesson(title, *, problem="It fails.", fix="Mend it.", **front_matter):
    keys = "".join(f"{key}: {json.dumps(value)}\n" for key, value in {"title": title, **front_matter}.items())
    sections = {"Problem": problem, "Root cause": "A cause.", "Fix": fix, "Verification": "It works."}
    return f"---\n{keys}---\n" + "\n".join(f"## {name}\n\n{text}\n" for name, text in sections.items())


def five_lines(site_url="https://example.com/kb/"):
    return (
        f"site_name: Our lessons\nsite_url: {site_url}\ndocs_dir: lessons\n"
        f"theme: {{name: {THEME}}}\nplugins: [hardwon]\n"
    )


def write_tree(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def read_tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def run_build(project, *arguments):
    command = [*MKDOCS, "build", *map(str, arguments)]
    return subprocess.run(command, cwd=project, capture_output=True, encoding="utf-8", timeout=300)


def build(project, files, *arguments):
    write_tree(project, files)
    done = run_build(project, *arguments)
    assert done.returncode == 0, done.stderr
    return project / "site"


def build_here(project, files, site_dir="site"):
    """In this process, which takes a third of the time."""
    if MKDOCS[-1] != "mkdocs":
        # ProperDocs takes the place of MkDocs' modules, which only a new process can do.
        build(project, files, "--site-dir", site_dir)
        return project / site_dir
    from mkdocs.commands.build import build as build_site
    from mkdocs.config import load_config
    from mkdocs.config.defaults import MkDocsConfig

    write_tree(project, files)
    with chdir(project):
        config = load_config(site_dir=str(site_dir))
        # MkDocs keeps plugins for its preview, and the next build must not inherit their state.
        MkDocsConfig.plugins.plugin_cache.clear()
        config.plugins.on_startup(command="build", dirty=False)
        build_site(config)
    return project / site_dir


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, handler=QuietHandler):
    """Gives the URL of a static server for `folder`."""
    handler = functools.partial(handler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
