# shellcheck shell=bash
# Compiling, with all that it needs.

source toolchains/lib/host.sh
source toolchains/lib/sysroot.sh

# Usage: compile PRESET [TARGET]
compile() {
  local preset=$1 target=${2:-all} arch=$1
  ensure_packages clang-19 lld-19 llvm-19 cmake ninja-build ccache nanopb \
    mmdebstrap debian-archive-keyring
  if [[ $preset == sanitized || $preset == fuzz ]]; then
    arch=$host_arch
    ensure_packages libclang-rt-19-dev
  fi
  ensure_sysroot "$arch"
  ensure_node 18 "building the page"
  ensure_npm_packages page

  cmake --preset "$preset" --log-level=WARNING >/dev/null
  cmake --build "build/$preset" --target "$target" --parallel "$(nproc)"
}
