#!/usr/bin/env bash
# tools/build-release.sh VERSION builds a release from git history, installs it and prints where.
# That is build-releases/VERSION, or $BOROUGH_RELEASES/VERSION. Its source is kept there too, in src/.
# Its bin/borough is the runner for that release's recordings: give it to `borough runners add`.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

fail() {
  echo "error: $*" >&2
  exit 2
}

is_built() { [[ -f $prefix/commit && $(<"$prefix/commit") == "$commit" ]]; }

require_history() {
  command -v git >/dev/null || fail "release $version is built from git history, and git is not installed"
  [[ -e $root/.git ]] || fail "release $version is built from git history, and $root has none. Use a git clone"
  local is_shallow
  is_shallow=$(git -C "$root" rev-parse --is-shallow-repository) || fail "git cannot read the history of $root"
  if git -C "$root" cat-file -e "$commit" 2>/dev/null; then return; fi
  [[ $is_shallow == false ]] || fail "this shallow clone lacks release $version. Run: git fetch --unshallow"
  fail "the history of $root lacks release $version, which is commit $commit"
}

# build_into FOLDER
build_into() {
  local source=$1/src
  mkdir -p "$source"
  git -C "$root" archive "$commit" | tar -x -C "$source"
  # The build asks git for HEAD, to name its commit in the recordings that it makes.
  git -c init.defaultBranch=main init --quiet "$source"
  echo "$commit" >"$source/.git/HEAD"
  cmake -S "$source" --preset release -DBOROUGH_TESTS=OFF --log-level=WARNING
  cmake --build "$source/build"
  # CPack sets DESTDIR, which would put the release among the package's own files.
  DESTDIR='' cmake --install "$source/build" --prefix "$1" >/dev/null
  rm -rf "$source/build" "$source/.git"
  echo "$commit" >"$1/commit"
}

list=$root/tests/releases/releases.txt
versions=$(awk '/^[0-9]/ { print $1 }' "$list" | xargs)
(($# == 1)) || fail "give one release to build. The releases are: $versions"
version=$1
commit=$(awk -v version="$version" '/^[0-9]/ && $1 "" == version { print $2 }' "$list")
[[ -n $commit ]] || fail "there is no release \"$version\". The releases are: $versions"
prefix=$(readlink -m "${BOROUGH_RELEASES:-$root/build-releases}/$version")

if ! is_built; then
  # A git hook sets these, and they would hide the release's own HEAD.
  unset GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR
  require_history
  mkdir -p "$(dirname "$prefix")"
  exec 9>"$prefix.lock"
  if command -v flock >/dev/null; then flock 9; fi
fi
# Asked again, as whoever held the lock may have built it.
if ! is_built; then
  [[ ! -e $prefix ]] || fail "$prefix is not a build of commit $commit. Move or remove it"
  # Today's list, since the release's own may name packages that this Debian no longer has.
  install_packages program
  echo "Building release $version into $prefix" >&2
  # Renamed once it is whole, so that an interrupted build is never taken for a finished one.
  rm -rf "$prefix.partial"
  build_into "$prefix.partial" >&2
  mv "$prefix.partial" "$prefix"
fi
echo "$prefix"
