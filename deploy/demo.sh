#!/bin/sh
# Opens Simon Tatham's Mines on $DISPLAY, and lets the autoplayer play it. Arguments go to `sweepwise autoplay`.
set -eu
PATH="$PATH:/usr/games"

sgt-mines 30x16n99 &
helpers=$!
trap 'kill $helpers' EXIT

if [ -n "${DEMO_VNC_LISTEN:-}" ]; then
    x11vnc -listen "$DEMO_VNC_LISTEN" -rfbport 5900 -viewonly -nopw -shared -forever -quiet >/dev/null &
    helpers="$helpers $!"
fi

timeout 60 xdotool search --sync --onlyvisible --name '^Mines$' >/dev/null
sleep 1 # The window is mapped before it is painted.
sweepwise autoplay --games "${DEMO_GAMES:-100}" --mines 99 --first-click zero --restart n "$@"
