"""The static site builder. `build.build_site` is its entry point."""
