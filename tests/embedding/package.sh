#!/usr/bin/env bash
# package.sh BUILD WAY...: builds a host program outside the checkout, and runs the main job in it. The ways to get
# the library are: installed, archive, subdirectory, fetched.
source "$(dirname "$0")/scratch.sh"
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
shift
shapes=$scratch/drops.npz
"$build/bin/shrom" simulate --quiet --frames 40 --frames-per-shot 10 -o "$shapes"
cp -R "$root/tests/embedding/host" "$scratch/host"
cd "$scratch"

# run_host FOLDER CMAKE_OPTION...
run_host() {
  local folder=$1
  shift
  cmake -S host -B "$folder" --log-level=WARNING "$@"
  cmake --build "$folder"
  [[ $("$folder/host" "$shapes" "$folder/model.shrom" 2>&1) == "done" ]] || {
    "$folder/host" "$shapes" "$folder/model.shrom"
    fail "the library printed something"
  }
}

# The library links only the runtimes, exports only its own names, and calls nothing that would disturb a host.
check_library() {
  [[ $OSTYPE == linux* ]] || return 0
  if readelf -d "$1" | grep NEEDED | grep -vE '\[(lib(c|m|stdc\+\+|gcc_s|g?omp|pthread)\.|ld-linux)'; then
    fail "the library needs the above"
  fi
  if nm -D --defined-only "$1" | grep -v shrom; then fail "the library exports the above"; fi
  if nm -DC --defined-only "$1" | grep -E 'shrom::(Corpus|Checkpoint|Objective|fit_autoencoder|io::read_any_format)'; then
    fail "the library exports the above, which is private"
  fi
  if nm -DC --undefined-only "$1" |
    grep -E ' (std::c(out|err|log)|std(out|err)|_*(printf|puts)(_chk)?|_?exit|omp_set_.*|fe(set|enable).*|setenv|setlocale|signal|sigaction)(@|$)'; then
    fail "the library calls the above"
  fi
}

# use_prefix FOLDER: an installed copy works after it has been moved.
use_prefix() {
  local prefix=$scratch/moved-$way flags=-fsanitize=address
  mv "$1" "$prefix"
  check_library "$(find "$prefix" -name 'libshrom.so' -o -name libshrom.dylib)"

  # Flags that change Eigen's allocator and every inline function, beside a library that was built without them.
  if grep -qs avx2 /proc/cpuinfo; then flags+=" -mavx2"; fi
  if ! echo 'int main() {}' | ${CXX:-c++} -fsanitize=address -x c++ - -o probe 2>/dev/null; then
    flags=${flags#-fsanitize=address}
  fi
  echo "The host is a debug build with: $flags"
  run_host "host-$way" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS="$flags"
  "$prefix/bin/shrom" encode "host-$way/model.shrom" "$shapes" --quiet -o codes.csv

  if ! command -v cc >/dev/null || ! command -v pkg-config >/dev/null; then return; fi
  export PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name shrom.pc)")
  # shellcheck disable=SC2046  # pkg-config prints a list of words.
  cc "$root/apps/examples/field.c" $(pkg-config --cflags --libs shrom-c) -lm -o field \
    "-Wl,-rpath,$(pkg-config --variable=libdir shrom-c)"
  ./field
  cmake -S host/c -B "c-$way" --log-level=WARNING -DCMAKE_PREFIX_PATH="$prefix" -DSOURCE="$root/apps/examples/field.c"
  cmake --build "c-$way"
}

for way in "$@"; do
  case $way in
    installed)
      cmake --install "$build" --prefix prefix >/dev/null
      use_prefix prefix
      ;;
    archive)
      cpack --config "$build/CPackConfig.cmake" -B packed
      mkdir prefix
      tar -xzf packed/shrom-*.tar.gz -C prefix --strip-components 1
      use_prefix prefix
      ;;
    # These two compile the library, each under the kind of flags that a host may bring.
    subdirectory) run_host host-subdirectory -DSUBDIRECTORY="$root" -DCMAKE_BUILD_TYPE=Debug ;;
    fetched) run_host host-fetched -DREPOSITORY="file://$root" -DCOMMIT="$(git -C "$root" rev-parse HEAD)" \
      -DCMAKE_CXX_FLAGS=-ffast-math ;;
    *) fail "there is no way '$way'" ;;
  esac
  echo "$way: passed"
done
