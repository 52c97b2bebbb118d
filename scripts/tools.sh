# Finds or installs the tools that ./dev requires. They are installed in the user's cache
# directory, which all clones share.

WASM_TARGET=wasm32-unknown-unknown
CACHE_DIRECTORY=${XDG_CACHE_HOME:-$HOME/.cache}/diverge
# conda-forge has no wasm target for 1.95.
CONDA_RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14
BINARYEN_VERSION=121

has_command() { command -v "$1" >/dev/null; }

exit_with_error() {
  echo "dev: $*" >&2
  exit 1
}

# install_from_conda NAME PACKAGE...: installs the packages once, and prepends them to PATH.
install_from_conda() {
  local prefix=$CACHE_DIRECTORY/$1
  shift
  if [ ! -e "$prefix/.complete" ]; then
    has_command micromamba ||
      exit_with_error "cannot install $* without micromamba. Install either, then retry."
    echo "dev: installing $* in $prefix" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@"
    touch "$prefix/.complete"
  fi
  PATH=$prefix/bin:$PATH
}

# install_from_cargo CRATE VERSION [OPTION...]: installs the crate once, and prepends it to PATH.
install_from_cargo() {
  local root=$CACHE_DIRECTORY/$1-$2
  [ -d "$root/bin" ] ||
    CARGO_PROFILE_DEV_DEBUG=false cargo install --locked --debug --root "$root" "$1@$2" "${@:3}"
  PATH=$root/bin:$PATH
}

install_from_apt() {
  has_command apt-get ||
    exit_with_error "cannot install $* without apt-get. Install it manually, then retry."
  local sudo_prefix=()
  [ "$(id -u)" = 0 ] || sudo_prefix=(sudo)
  echo "dev: installing $* with apt-get" >&2
  "${sudo_prefix[@]}" apt-get update -qq
  "${sudo_prefix[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes "$@" >/dev/null
}

has_wasm_target() {
  has_command rustc && [ -d "$(rustc --print target-libdir --target $WASM_TARGET)" ]
}

ensure_rust() {
  if [ ! -e "$CACHE_DIRECTORY/rust-$CONDA_RUST_VERSION/.complete" ]; then
    has_wasm_target || { has_command rustup && rustup target add $WASM_TARGET 2>/dev/null; } && return
  fi
  install_from_conda "rust-$CONDA_RUST_VERSION" \
    "rust=$CONDA_RUST_VERSION" "rust-std-$WASM_TARGET=$CONDA_RUST_VERSION"
}

ensure_web_tools() {
  ensure_rust
  install_from_npm app/editor
  if has_command micromamba; then
    install_from_conda "trunk-$TRUNK_VERSION" "trunk=$TRUNK_VERSION" "binaryen=$BINARYEN_VERSION"
    # The command must have the same version as the wasm-bindgen crate in Cargo.lock.
    local bindgen_version
    bindgen_version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    install_from_cargo wasm-bindgen-cli "$bindgen_version" --no-default-features
    # TRUNK_OFFLINE also makes cargo run offline, so the dependencies are fetched first.
    cargo fetch --locked
    export TRUNK_OFFLINE=true
  elif ! has_command trunk; then
    # Trunk downloads wasm-bindgen and wasm-opt by itself.
    install_from_cargo trunk "$TRUNK_VERSION"
  fi
}

ensure_node() {
  has_command npm || install_from_conda node "nodejs>=20"
}

# install_from_npm DIRECTORY: runs `npm ci` if the lock file is newer than node_modules.
install_from_npm() {
  ensure_node
  if [ "$1/package-lock.json" -nt "$1/node_modules/.package-lock.json" ]; then
    npm --prefix "$1" ci --no-audit --no-fund
  fi
}

# The headless shell runs the tests with a quarter less CPU time than the full browser.
ensure_browser_tools() {
  [ -n "${CHROMIUM:-}" ] || has_command chromium-headless-shell || has_command chromium ||
    install_from_apt chromium-headless-shell
  CHROMIUM=${CHROMIUM:-$(command -v chromium-headless-shell || command -v chromium)}
  export CHROMIUM
  install_from_npm app/e2e
}

ensure_firefox() {
  [ -n "${FIREFOX:-}" ] || has_command firefox-esr || has_command firefox ||
    install_from_apt firefox-esr
  FIREFOX=${FIREFOX:-$(command -v firefox-esr || command -v firefox)}
  export FIREFOX
}
