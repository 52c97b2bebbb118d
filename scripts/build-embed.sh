# Trunk's post-build hook: bundles <diverge-trace> with its styles. VERSION, the checksum of the
# player's files, is their cache key.
set -euo pipefail

run_esbuild() {
  app/editor/node_modules/.bin/esbuild --outdir="$TRUNK_STAGING_DIR" --allow-overwrite \
    --minify --target=es2022 --log-level=warning "$@"
}

run_esbuild "$TRUNK_STAGING_DIR"/player*.js
version=$(cat "$TRUNK_STAGING_DIR"/player* | cksum | cut -d ' ' -f 1)
run_esbuild app/embed/diverge-trace.js --bundle --format=esm --loader:.css=text --define:VERSION="$version"
