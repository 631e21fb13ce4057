#!/bin/sh
# usage: install.sh FOLDER PACKAGE...
# Installs packages from conda-forge into FOLDER, unless an earlier run finished doing so.
set -eu
folder=$PWD/$1
shift

if [ "$(cat "$folder/installed" 2>/dev/null)" = "$*" ]; then
    exit 0
fi
if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed to install $*; get it from https://mamba.readthedocs.io and run this again" >&2
    exit 1
fi
micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
echo "$*" >"$folder/installed"
