#!/bin/sh
# Add this folder's MemVeil to the user's application menu and to ~/.local/bin.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$HOME/.local/bin" "$data/applications" "$data/icons/hicolor/256x256/apps"
ln -sf "$here/memveil" "$HOME/.local/bin/memveil"
cp "$here/memveil.png" "$data/icons/hicolor/256x256/apps/"
{
    grep -v '^Exec=' "$here/memveil.desktop"
    printf 'Exec="%s"\n' "$HOME/.local/bin/memveil"
} >"$data/applications/memveil.desktop"
echo "MemVeil is in the application menu. Keep this folder where it is."
