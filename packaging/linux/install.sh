#!/bin/sh
# Installs the program beside this script for this user, with its menu entry and its file type.
set -eu
cd "$(dirname "$0")"
data=${XDG_DATA_HOME:-$HOME/.local/share}
program=$HOME/.local/bin/switchback
entry=$data/applications/switchback.desktop
install -D switchback "$program"
install -Dm644 desktop/switchback.desktop "$entry"
# The desktop's PATH may lack the program's folder. The Desktop Entry Specification escapes a quoted argument,
# then every backslash again as in any string, and doubles a percent sign.
escaped=$(printf '%s\n' "$program" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
{
  grep -v '^Exec=' desktop/switchback.desktop
  printf 'Exec="%s" %%f\n' "$escaped"
} >"$entry"
install -Dm644 desktop/switchback.xml "$data/mime/packages/switchback.xml"
install -Dm644 desktop/switchback.png "$data/icons/hicolor/128x128/apps/switchback.png"
# A small system may lack these tools, and the program and its menu entry work without them.
refresh() {
  if command -v "$1" >/dev/null; then
    "$@"
  else
    echo "warning: a double click may not open projects; install $1 and run this again" >&2
  fi
}
refresh update-mime-database "$data/mime"
refresh update-desktop-database "$data/applications"
