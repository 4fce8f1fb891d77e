#!/usr/bin/env bash
# guides.sh GUIDE SHROM [EXAMPLE]: runs the `sh` blocks of docs/guides/GUIDE.md on small stand-in inputs, and checks that
# the pictures which it promises appear. SHROM is the command. The guide "embedding" also needs example-main-job.
source "$(dirname "$0")/scratch.sh"
root=$(cd "$(dirname "$0")/../.." && pwd)
name=$1
guide=$root/docs/guides/$name.md

absolute() { echo "$(cd "$(dirname "$1")" && pwd)/$(basename "$1")"; }
program=$(absolute "$2")
example=$(absolute "${3:-.}")
cd "$scratch"

# The guides call this. It cuts their fits short, since the test is of the commands and not of the models.
shrom() {
  if [[ $1 == fit ]]; then set -- "$@" --steps 100 --map-effort 0.05 --bridge-effort 0.05; fi
  "$program" "$@"
}

# blocks LANGUAGE: prints the guide's fenced blocks in that language.
blocks() {
  awk -v fence='```'"$1" '/^```/ { inside = ($0 == fence); next } inside' "$guide"
}

# follow_guide PICTURE...: runs the guide's commands, which must leave each of these.
follow_guide() {
  blocks sh >commands.sh
  source commands.sh
  for picture in "$@"; do
    grep -qF "\`$picture\`" "$guide" || fail "the guide does not mention $picture"
    [[ -s $picture ]] || fail "the guide's commands did not make $picture"
    case $picture in
      *.svg) grep -q '<path' "$picture" || fail "$picture shows no outline" ;;
      *.html) grep -q '</html>' "$picture" || fail "$picture is cut short" ;;
    esac
  done
}

# Eight runs of a drop that oscillates about the axis y = 0, as the facets of one quarter.
make_runs() {
  echo run,We,Oh >runs.csv
  for run in 1 2 3 4 5 6 7 8; do
    local we=$((2 * run)) oh=0.0$((5 * run % 8 + 1))
    local folder=runs/run$run
    echo "run$run,$we,$oh" >>runs.csv
    mkdir -p "$folder"
    LC_ALL=C awk -v folder="$folder" -v we="$we" -v oh="$oh" '
      function point(k) { return sprintf("%.5f %.5f", stretch * cos(step * k), sin(step * k) / sqrt(stretch)) }
      BEGIN {
        facets = 24
        step = atan2(1, 0) / facets
        for (frame = 0; frame <= 5; frame++) {
          time = frame / 5
          stretch = 1 + 0.03 * we * exp(-10 * oh * time) * sin(3 * time)
          file = sprintf("%s/facets-%.2f", folder, time)
          for (k = 0; k < facets; k++) printf "%s\n%s\n\n", point(k), point(k + 1) > file
          close(file)
        }
      }'
  done
}

# Sixty cells of two kinds, with two lobes or three, which point in all directions.
make_cells() {
  LC_ALL=C awk 'BEGIN {
    points = 40
    for (cell = 0; cell < 60; cell++) {
      lobes = 2 + cell % 2
      print (lobes == 2 ? "long" : "lobed") > "labels.txt"
      for (k = 0; k < points; k++) {
        angle = 2 * atan2(0, -1) * k / points
        radius = 20 * (1 + (0.1 + cell / 300) * cos(lobes * (angle - cell)))
        printf "%.3f %.3f\n", radius * cos(angle), radius * sin(angle)
      }
      print ""
    }
  }' >cells.txt
}

# Thirty airfoils as Selig files, with the thickness of the NACA four-digit series about a parabola.
make_airfoils() {
  mkdir airfoils
  LC_ALL=C awk 'BEGIN {
    points = 40
    for (camber = 0; camber < 5; camber++) for (thickness = 8; thickness < 20; thickness += 2) {
      file = sprintf("airfoils/foil%d5%02d.dat", camber, thickness)
      print "A stand-in airfoil" > file
      for (k = 0; k <= points; k++) {
        x = (1 + cos(2 * atan2(0, -1) * k / points)) / 2
        half = thickness / 20 * (0.2969 * sqrt(x) - 0.126 * x - 0.3516 * x^2 + 0.2843 * x^3 - 0.1015 * x^4)
        printf "%.5f %.5f\n", x, camber / 25 * x * (1 - x) + (2 * k < points ? half : -half) > file
      }
      close(file)
    }
  }'
}

case $name in
  film)
    cp "$root/tests/data/formats/block.mp4" film.mp4
    follow_guide seen/film.overlay.png speed.svg slow.svg strip.svg
    ;;
  campaign)
    make_runs
    follow_guide first-run.svg length.svg predicted.svg campaign.html
    ;;
  collection)
    make_cells
    make_airfoils
    follow_guide cells.svg map.svg atlas.html families.svg means.svg lattice.svg
    ;;
  embedding)
    # The guide's program is an example that has been compiled already, so that stands in for the guide's build.
    # package.sh tests a host's own build.
    blocks cpp | diff - "$root/apps/examples/main_job.cpp" || fail "the guide's program is not main_job.cpp"
    cmake() { mkdir -p build && ln -sf "$example" build/round-trip; }
    follow_guide back.svg drops.svg
    ;;
  *) fail "there is no guide '$name'" ;;
esac
echo "$name: passed"
