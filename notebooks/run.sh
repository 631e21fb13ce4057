#!/bin/sh
# Executes the notebooks into build/notebooks, or with `lint` checks all Python
# in the repository. The tools come from environment.yml, through micromamba.
set -eu

# The notebooks run in their own folder, so a relative path would miss.
case ${CITETRACE_DB:-/} in
/*) ;;
*) export CITETRACE_DB="$PWD/$CITETRACE_DB" ;;
esac
cd "$(dirname "$0")/.."
env=$PWD/build/notebook-env

prepare() {
	cmp -s notebooks/environment.yml "$env/environment.yml" && return
	if ! command -v micromamba >/dev/null; then
		echo "$0: micromamba is not installed; see https://mamba.readthedocs.io" >&2
		exit 1
	fi
	rm -rf "$env"
	micromamba create --yes --quiet --prefix "$env" --file notebooks/environment.yml
	cp notebooks/environment.yml "$env/environment.yml"
}

execute() {
	# Socket paths are limited to about 100 bytes, so they go in a short, private folder.
	sockets=$(mktemp -d)
	trap 'rm -rf "$sockets"' EXIT
	JUPYTER_PREFER_ENV_PATH=1 "$env/bin/jupyter-nbconvert" --to notebook --execute --output-dir build/notebooks \
		--KernelManager.transport=ipc --KernelManager.ip="$sockets/kernel" notebooks/*.ipynb
}

lint() {
	"$env/bin/ruff" check --cache-dir build/ruff --extend-exclude build .
	"$env/bin/ruff" format --check --cache-dir build/ruff notebooks
	find . -name build -prune -o -name '*.py' -exec "$env/bin/mypy" --config-file notebooks/mypy.ini {} +
	if grep -l '"output_type"' notebooks/*.ipynb; then
		echo "$0: outputs can hold captured text; clear them with: jupyter nbconvert --clear-output notebooks/*.ipynb" >&2
		exit 1
	fi
}

case ${1:-execute} in
execute | lint)
	prepare
	"${1:-execute}"
	;;
*)
	echo "usage: $0 [lint]" >&2
	exit 2
	;;
esac
