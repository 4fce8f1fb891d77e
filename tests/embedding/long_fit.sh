#!/usr/bin/env bash
# long_fit.sh SHROM: a fit that is stopped, killed, or runs out of room loses nothing.
source "$(dirname "$0")/scratch.sh"
shrom=$1
cd "$scratch"

"$shrom" simulate --quiet --frames 900 -o drops.npz
options=(--points 48 --widths 16 --steps 100 --neighbours 10 --bridge-effort 0.1 --map-effort 0.2)
"$shrom" fit drops.npz --quiet "${options[@]}" -o whole.shrom
[[ ! -e whole.shrom.checkpoint ]] || fail "a finished fit left its checkpoint"

fit=("$shrom" fit drops.npz "${options[@]}" -o model.shrom)
echo "an earlier model" >model.shrom

# expect_unharmed WORDS: the last fit said these words, and left the output as it was.
expect_unharmed() {
  [[ $(cat log) == *"$1"* ]] || fail "expected '$1' in: $(cat log)"
  [[ $(cat model.shrom) == "an earlier model" ]] || fail "the existing output was harmed"
}

# interrupt SIGNAL: sends it to a fit as soon as that has made a checkpoint.
interrupt() {
  rm -f model.shrom.checkpoint
  "${fit[@]}" --threads 1 >log 2>&1 &
  until [[ -e model.shrom.checkpoint ]]; do kill -0 $! && sleep 0.005 || fail "no checkpoint was kept: $(cat log)"; done
  kill "-$1" $!
  if wait $!; then fail "SIG$1 did not stop the fit"; fi
}

expect_resumed() {
  "${fit[@]}" >log 2>&1
  grep -q "Resuming from model.shrom.checkpoint" log || fail "the fit began afresh"
  cmp model.shrom whole.shrom || fail "the resumed fit gave another model"
  echo "an earlier model" >model.shrom
}

interrupt INT
expect_unharmed "the same command goes on from here"
expect_resumed

interrupt KILL
expect_unharmed ""
expect_resumed

# A limit on the size of files, in blocks of 1024 bytes, stands for a disk that is nearly full.
if (ulimit -f 200 && "${fit[@]}" --steps 1000000000 >log 2>&1); then fail "a full disk went unnoticed"; fi
expect_unharmed "cannot write model.shrom.checkpoint"

# Here there is room for the landmarks and the checkpoint, but not for the whole model.
fit+=(--bridge-effort 0 --map-effort 0)
"${fit[@]}" --quiet -o whole.shrom
if (ulimit -f $(($(wc -c <whole.shrom) / 1024 - 1)) && "${fit[@]}" >log 2>&1); then fail "a full disk went unnoticed"; fi
expect_unharmed "Training is kept in model.shrom.checkpoint"
expect_resumed

if "${fit[@]}" --steps 1000000000 -o absent/model.shrom >log 2>&1; then fail "a missing folder went unnoticed"; fi
expect_unharmed "there is no folder absent"

if "${fit[@]}" --rate 3 >log 2>&1; then fail "a fit that diverged was saved"; fi
expect_unharmed "diverged"
[[ ! -e model.shrom.checkpoint ]] || fail "a fit that diverged left its checkpoint"
