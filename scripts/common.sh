# What the scripts share: the project's root, package installation and builds. Sourced by bash.
set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

# With paths made relative, checkouts in different folders share compiled objects.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

# packages GROUP...: prints those groups of packages.txt, one name a line.
packages() {
  local group
  for group; do sed -n "s/^$group: //p" "$root/scripts/packages.txt"; done | xargs -n 1 | sort -u
}

# install_packages GROUP...: installs those that are missing. Without apt, that is up to the user.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  mapfile -t missing < <(packages "$@" | grep -vxFf <(
    dpkg-query -Wf '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p'))
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}"
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
} >&2

# conda_forge_prefix NAME PACKAGE...: prints the folder NAME, in the user's cache, having installed
# those packages there if micromamba can.
conda_forge_prefix() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/touchstone-tools/$1
  if [[ ! -d $prefix/bin ]] && command -v micromamba >/dev/null; then
    echo "Installing ${*:2}"
    micromamba create -qy -p "$prefix" --override-channels -c conda-forge "${@:2}" || return
  fi >&2
  echo "$prefix"
}

# install_from_conda_forge PROGRAM VERSION: puts a program that Debian lacks on the PATH. Without
# micromamba, installing it is up to the user.
install_from_conda_forge() {
  PATH=$PATH:$(conda_forge_prefix "$1-$2" "$1=$2")/bin # Last, since a Python may come with it.
  command -v "$1" >/dev/null || { echo "$1 is missing: install it, or micromamba" && return 1; }
} >&2

sources=$root/build/sources

# unpack_source PACKAGE: puts that Debian source package in $sources/PACKAGE. With a private apt
# state, the machine needs no deb-src lines.
unpack_source() {
  local state=$sources/apt
  [[ -d $sources/$1 ]] && return
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)")
  if [[ ! -f $state/srcpkgcache.bin ]]; then
    mkdir -p "$state/lists/partial"
    # shellcheck disable=SC2016 # These are apt's own variables.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
      sort -u >"$state/sources.list"
    "${apt[@]}" update
  fi
  (cd "$state" && "${apt[@]}" source --download-only "$1")
  dpkg-source -q --no-copy -x "$state/$1"_*.dsc "$sources/$1"
} >&2

# configure PRESET: makes build/PRESET, unless it is there.
configure() {
  [[ -f $root/build/$1/build.ninja ]] || cmake -S "$root" --preset "$1" --log-level=WARNING
} >&2

# build PRESET [TARGET...]: says nothing if there is nothing to do. Callers take turns.
build() {
  local folder=$root/build/$1
  mkdir -p "$folder"
  {
    flock 9
    configure "$1"
    ninja -C "$folder" -j "$(nproc)" "${@:2}" |
      sed -uE '/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/d'
  } 9>"$folder/.lock" >&2 </dev/null
}
