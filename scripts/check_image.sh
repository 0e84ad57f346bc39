#!/bin/sh
# Builds the image and runs it without a container engine or an image registry: buildah, on a base made by
# debootstrap. It needs root, and takes a few minutes. Arguments go to `buildah build`.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
chmod 755 "$work"
trap 'rm -rf --one-file-system "$work"' EXIT
export BUILDAH_ISOLATION=chroot
image() { buildah --root "$work/images" --runroot "$work/run" --storage-driver vfs "$@"; }

debootstrap --variant=minbase --include=python3-venv,ca-certificates bookworm "$work/base" >/dev/null
# So that pip trusts whatever this machine does.
cp /etc/ssl/certs/ca-certificates.crt "$work/base/etc/ssl/certs/"
printf '[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n' >"$work/base/etc/pip.conf"
base=$(image from scratch)
image add --quiet "$base" "$work/base" /
image commit --quiet --rm "$base" localhost/base

image build --build-arg BASE=localhost/base --tag localhost/sweepwise "$@" .

container=$(image from localhost/sweepwise)
image run "$container" -- sh -euc '
    test "$(id -u)" != 0
    sweepwise serve --listen 127.0.0.1:0 2>/tmp/log &
    daemon=$!
    until grep -q "\"ready\"" /tmp/log; do kill -0 $daemon; sleep 0.2; done
    export SWEEPWISE_SERVER="$(grep -o "127.0.0.1:[0-9]*" /tmp/log | head -n 1)"
    sweepwise status --ready
    printf "3x2x2\nHHH\n121\n" | sweepwise solve --json - | grep -F "\"safe\": [[1, 0]]"
    kill $daemon
    wait $daemon
    cat /tmp/log
    if grep -q compiling /tmp/log; then exit 1; fi
'
image images
echo "The image runs as a user other than root, with its kernels compiled."
