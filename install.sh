#!/bin/sh
# Install biasscope into .venv, at the tested versions. "./install.sh dev" adds what the tests need.
set -eu
cd "$(dirname "$0")"
[ -x .venv/bin/python ] || "${PYTHON:-python3}" -m venv .venv
# On its own and first, so that a build which is already there, or which pip is set to prefer, is kept.
.venv/bin/python -m pip install --quiet "$(grep '^torch==' constraints.txt)"
.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".${1:+[$1]}"
