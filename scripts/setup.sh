# shellcheck shell=bash
# What the scripts share: finding and installing packages, and building. Source it.
#
# BITSPMV_BUILD_DIR    the build folder (default: build/)
# BITSPMV_CMAKE_FLAGS  more options for CMake, separated by spaces
# CUDAARCHS            the GPU architectures of a new build folder (default: this machine's)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${BITSPMV_BUILD_DIR:-$root/build}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

essential_packages=(g++ cmake make libgtest-dev libgmock-dev)
bench_packages=(libbenchmark-dev libcli11-dev libeigen3-dev nlohmann-json3-dev)
optional_packages=(zlib1g-dev libarchive-dev libspectra-dev gfortran git ninja-build pkg-config
  python3)

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }
fail() {
  say "$@"
  exit 2
}

has_command() { command -v "$1" >/dev/null; }
has_header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    "${CXX:-c++}" -x c++ -E - >/dev/null 2>&1
}

# Looks for what a Debian package provides, so that a copy from anywhere else counts too.
has_package() {
  case $1 in
    g++) has_command "${CXX:-c++}" ;;
    gfortran) has_command "${FC:-gfortran}" ;;
    make) has_command make || has_command ninja ;;
    ninja-build) has_command ninja ;;
    libarchive-dev) has_header archive.h ;;
    libbenchmark-dev) has_header benchmark/benchmark.h ;;
    libcli11-dev) has_header CLI/CLI.hpp ;;
    libeigen3-dev) has_header eigen3/Eigen/Core ;;
    libgmock-dev) has_header gmock/gmock.h ;;
    libgtest-dev) has_header gtest/gtest.h ;;
    liblapack-dev) [[ $("${CXX:-c++}" -print-file-name=liblapack.so) == /* ]] ;;
    libopenmpi-dev) has_command mpicc && has_command mpiexec ;;
    libspectra-dev) has_header Spectra/SymEigsSolver.h ;;
    lld) has_command ld.lld ;;
    nlohmann-json3-dev) has_header nlohmann/json.hpp ;;
    petsc-dev) pkg-config --exists PETSc 2>/dev/null && has_command mpiexec ;;
    python3-dev) [[ -f $(python3 -c 'import sysconfig as s; print(s.get_path("include"))')/Python.h ]] ;;
    python3-pip | python3-setuptools) python3 -c "import ${1#python3-}" 2>/dev/null ;;
    python3-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
    zlib1g-dev) has_header zlib.h ;;
    *) has_command "$1" ;;
  esac
}

# Sets `missing` to those of the given packages that are not there.
find_missing() {
  local package
  missing=()
  for package; do has_package "$package" || missing+=("$package"); done
}

# Installs those of the given packages that are missing, if it can.
install_packages() {
  find_missing "$@"
  ((${#missing[@]} > 0)) && has_command apt-get || return 0
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=1
    -o Acquire::http::Timeout=15 -o DPkg::Lock::Timeout=120)
  if ((EUID != 0)); then
    has_command sudo || return 0
    if [[ -t 0 ]]; then apt=(sudo "${apt[@]}"); else apt=(sudo -n "${apt[@]}"); fi
  fi
  say "installing ${missing[*]}"
  "${apt[@]}" update >&2 || say "could not update the package lists"
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 || say "could not install them"
}

require_packages() {
  find_missing "$@"
  ((${#missing[@]} == 0)) ||
    fail "please install these Debian packages, or your system's equivalents: ${missing[*]}"
}

# Installs everything that a build can use. It stops without one of the given packages, and goes
# on without the others.
set_up() {
  install_packages "${essential_packages[@]}" "${bench_packages[@]}" "${optional_packages[@]}"
  require_packages "$@"
  find_missing "${bench_packages[@]}" "${optional_packages[@]}"
  ((${#missing[@]} == 0)) || say "going on without ${missing[*]}, and the parts that need them"
}

# Those of the machine's usable GPUs. Without any, the build may well be for another machine.
gpu_architectures() {
  local found
  found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
    awk '/^[0-9]+\.[0-9]$/ && $1 >= 7.5 { sub(/\./, ""); print }' | sort -nu | paste -sd ';') || true
  if [[ -z $found ]] && has_command "${CUDACXX:-nvcc}"; then
    say "no GPU found, so building for sm_75 and sm_90, which later GPUs run through PTX;" \
      "set CUDAARCHS, such as CUDAARCHS=80, to build for the GPU that will run it"
  fi
  echo "${found:-75;90}"
}

# NVIDIA's installers leave the toolkit off the PATH.
if ! has_command nvcc && [[ -x /usr/local/cuda/bin/nvcc ]]; then PATH+=:/usr/local/cuda/bin; fi

# configure [CMAKE_OPTION]...
# shellcheck disable=SC2120  # its arguments are optional
configure() {
  local flags
  read -ra flags <<<"${BITSPMV_CMAKE_FLAGS:-}"
  # CMake reads these two only for a new build folder, so an existing one keeps its settings.
  if has_command ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  local architectures=${CUDAARCHS:-}
  [[ -n $architectures || -f $build_dir/CMakeCache.txt ]] || architectures=$(gpu_architectures)
  CUDAARCHS=$architectures cmake -S "$root" -B "$build_dir" "${flags[@]}" "$@" >&2
}

# build [TARGET]...
build() { cmake --build "$build_dir" --parallel "$jobs" ${1:+--target} "$@" >&2; }

# run_tests [CTEST_OPTION]...
# shellcheck disable=SC2120  # its arguments are optional
run_tests() {
  # Tests run side by side, and an OpenMP thread that spins would take another test's core.
  OMP_WAIT_POLICY=${OMP_WAIT_POLICY:-passive} ctest --test-dir "$build_dir" --parallel "$jobs" \
    --output-on-failure --no-tests=error "$@"
}
