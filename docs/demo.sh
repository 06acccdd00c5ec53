#!/bin/sh
# Run by `make demo`: cleans a copy of the sample project. It needs no key.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/sample" "$scratch/before"
cp -R "$scratch/before" "$scratch/after"
cd "$scratch"
touch before/deburr.toml after/deburr.toml

printf '\n$ deburr scan\n'
deburr -C after scan | tee scan.txt

printf '\n$ deburr goal --no-model --check "python check.py"\n'
deburr -C after goal --no-model --check "python check.py"

printf '\n$ diff -ru before after\n'
diff -ru -x .deburr before after || [ $? -eq 1 ]

printf '\nBefore: %s\n' "$(tail -n 1 scan.txt)"
printf 'After:  %s\n' "$(deburr -C after scan | tail -n 1)"
