#!/bin/sh
# Prints the folder that holds pandoc, installing it first if there is none. Everything else goes to standard error.
set -eu

prefix="$(cd "$(dirname "$0")/.." && pwd)/.tools/pandoc"

has() { command -v "$1" >/dev/null 2>&1; }

finish_if_found() {
    if has pandoc; then
        dirname "$(command -v pandoc)"
        exit 0
    elif [ -x "$prefix/bin/pandoc" ]; then
        echo "$prefix/bin"
        exit 0
    fi
}

finish_if_found

if has micromamba; then
    echo "Installing pandoc from conda-forge into $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge pandoc >&2 || true
    finish_if_found
fi

# apt is used only where it needs no password.
if has apt-get; then
    as_root=""
    [ "$(id -u)" = 0 ] || as_root="sudo -n"
    if $as_root true 2>/dev/null; then
        echo "Installing pandoc with apt-get" >&2
        { $as_root apt-get update -qq && $as_root apt-get install -y -qq pandoc; } >&2 || true
        finish_if_found
    fi
fi

if has apt-get; then
    install="sudo apt-get install pandoc"
elif has dnf; then
    install="sudo dnf install pandoc"
elif has brew; then
    install="brew install pandoc"
else
    install="conda install --channel conda-forge pandoc"
fi
echo "The mirror needs pandoc. Install it with: $install" >&2
exit 1
