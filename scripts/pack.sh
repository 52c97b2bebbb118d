# Packs dist/ and the element's types as target/diverge-trace-VERSION.tgz, or in the directory $1.
set -euo pipefail

package_directory=$(mktemp -d)
trap 'rm -r "$package_directory"' EXIT
cp app/embed/package/* LICENSE "$package_directory"
# The package omits the other pages of docs/, so each link to one is replaced by its path.
sed -E 's|\[([^]]+)\]\(([a-z-]+\.md)[^)]*\)|\1 (see `docs/\2` in the Diverge repository)|g' \
  docs/embedding.md >"$package_directory/README.md"
mkdir "$package_directory/static"
cp -r dist "$package_directory/static/diverge"
npm pack --silent "$package_directory" --pack-destination "${1:-target}"
