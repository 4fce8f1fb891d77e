# Finds out what a machine lacks, and installs it. Sourced by ./run.

# One tool a line: its name | a command that succeeds if it is there | its packages for apt | dnf | pacman | brew.
tools() {
  cat <<'END'
compiler     | have "${CXX:-c++}"         | g++                   | gcc-c++             | gcc          |
cmake        | have cmake                 | cmake                 | cmake               | cmake        | cmake
make         | have make                  | make                  | make                | make         |
git          | have git                   | git                   | git                 | git          | git
pkg-config   | have pkg-config            | pkg-config            | pkgconf-pkg-config  | pkgconf      | pkgconf
eigen        | library eigen3             | libeigen3-dev         | eigen3-devel        | eigen        | eigen
openmp       | have_openmp                |                       |                     |              | libomp
catch2       | library catch2             | catch2                | catch-devel         | catch2       | catch2
zlib         | library zlib               | zlib1g-dev            | zlib-devel          | zlib         |
png          | library libpng             | libpng-dev            | libpng-devel        | libpng       | libpng
jpeg         | library libjpeg            | libjpeg-dev           | libjpeg-turbo-devel | libjpeg-turbo| jpeg-turbo
tiff         | library libtiff-4          | libtiff-dev           | libtiff-devel       | libtiff      | libtiff
stb          | library stb                | libstb-dev            |                     |              |
hdf5         | library hdf5               | libhdf5-dev           | hdf5-devel          | hdf5         | hdf5
ffmpeg       | library libavformat libswscale | libavformat-dev libswscale-dev | ffmpeg-free-devel | ffmpeg | ffmpeg
clang        | have clang++               | clang                 | clang               | clang        | llvm
clang-openmp | have_clang_openmp          | clang libomp-dev      | clang libomp-devel  | clang openmp |
clang-format | have clang-format          | clang-format          | clang-tools-extra   | clang        | clang-format
clang-tidy   | have clang-tidy            | clang-tidy            | clang-tools-extra   | clang        | llvm
aarch64      | have aarch64-linux-gnu-g++ | g++-aarch64-linux-gnu |                     | aarch64-linux-gnu-gcc |
qemu         | have qemu-aarch64          | qemu-user             | qemu-user           | qemu-user    |
fortran      | have gfortran              | gfortran              | gcc-gfortran        | gcc-fortran  | gcc
numpy        | have_numpy                 | python3-numpy         | python3-numpy       | python-numpy | numpy
chromium     | have chromium              | chromium              | chromium            | chromium     |
node         | have node                  | nodejs                | nodejs              | nodejs       | node
END
}

have() { command -v "$1"; } >/dev/null
library() { pkg-config --exists "$@"; }
have_openmp() { [[ $OSTYPE != darwin* ]] || brew list libomp; } # It comes with GCC.
have_clang_openmp() { clang++ -fopenmp -fsyntax-only -x c++ - <<<'#include <omp.h>'; }
have_numpy() { python3 -c 'import numpy' || /usr/bin/python3 -c 'import numpy'; }

# need TOOL...: installs those that are missing. If that fails, the step that uses them will say which one it lacks.
need() {
  local managers=(apt-get dnf pacman brew) column=0 missing=() tool row fields
  while [[ $column -lt 4 ]] && ! have "${managers[column]}"; do column=$((column + 1)); done
  for tool in "$@"; do
    row=$(tools | grep "^$tool *|") || refuse "there is no tool '$tool'"
    IFS='|' read -r -a fields <<<"$row"
    if eval "${fields[1]}" >/dev/null 2>&1; then continue; fi
    # shellcheck disable=SC2206  # A field is a list of words.
    if [[ $column == 4 ]]; then missing+=("$tool"); else missing+=(${fields[column + 2]:-}); fi
  done
  if [[ ${#missing[@]} == 0 ]]; then return; fi

  if [[ $column == 4 || ${SHROM_INSTALL:-} == no ]]; then
    echo "Not found, and not installed: ${missing[*]}" >&2
    return
  fi
  echo "Installing with ${managers[column]}: ${missing[*]}" >&2
  install_with "${managers[column]}" "${missing[@]}" >&2 || echo "That failed; going on without them." >&2
}

as_root() {
  if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

install_with() {
  local manager=$1
  shift
  case $manager in
    apt-get)
      as_root apt-get update -qq
      as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
      ;;
    dnf) as_root dnf install -y "$@" ;;
    pacman) as_root pacman -S --needed --noconfirm "$@" ;;
    brew) brew install "$@" ;;
  esac
}

# from_conda_forge NAME PACKAGE...: prints the folder that holds these packages, for versions that distributions lack.
from_conda_forge() {
  local folder=$PWD/build-tools/$1
  shift
  if [[ ! -d $folder ]]; then
    have micromamba || { echo "./run: micromamba is needed to fetch: $*" >&2 && exit 1; }
    echo "Installing with micromamba into $folder: $*" >&2
    micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@" >&2 || exit 1
  fi
  echo "$folder"
}
