"""The import map in index.html, with which the plain checkout loads npm packages from jsDelivr.

It maps each specifier to the file that esbuild bundles for it, at the locked version.
"""

import json

from game.site_builder.dependencies import read_locked_versions
from game.site_builder.errors import BuildError
from game.site_builder.index_page import IMPORT_MAP_PATTERN, read_index_page
from game.site_builder.script_bundler import bundle_scripts
from game.site_builder.text_transforms import replace_first

CDN_URL = "https://cdn.jsdelivr.net/npm/"


def format_cdn_url(path: str) -> str:
    """Return the URL of `path`, a file such as `node_modules/crelt/index.js`."""
    versions = read_locked_versions()
    directories = [directory for directory in versions if path.startswith(directory + "/")]
    if not directories:
        raise BuildError(f"A script imports {path}, whose package is not among package.json's dependencies.")
    directory = max(directories, key=len)
    package_name = directory.rpartition("node_modules/")[2]
    return f"{CDN_URL}{package_name}@{versions[directory]}{path.removeprefix(directory)}"


def format_index_page() -> str:
    """Return the text of the checkout's index.html with an up-to-date import map."""
    result = bundle_scripts()
    if result.commonjs_paths:
        raise BuildError(
            f"{min(result.commonjs_paths)} is a CommonJS module, which the plain checkout can't load. "
            "Import the package's ES module or its browser build."
        )
    urls: dict[str, str] = {}
    for specifier, path in sorted(result.package_imports):
        if specifier in urls:
            raise BuildError(f"Two versions of {specifier} are imported. Run `npm dedupe`.")
        urls[specifier] = format_cdn_url(path)
    entries = ",\n".join(f"    {json.dumps(specifier)}: {json.dumps(url)}" for specifier, url in urls.items())
    import_map = f'<script type="importmap">{{"imports": {{\n{entries}\n  }}}}</script>\n  '
    return replace_first(IMPORT_MAP_PATTERN, import_map, read_index_page())
