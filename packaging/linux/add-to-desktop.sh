#!/bin/sh
# Adds this folder's ANN Studio to the current user's menu, and makes it open .ann files.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"

# Inside the quotes of an Exec line, these characters need escaping twice over, and % is doubled.
program=$(printf '%s' "$here/annstudio" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
  grep -v '^Exec=' "$here/annstudio.desktop"
  printf 'Exec="%s" %%f\n' "$program"
} > "$data/applications/annstudio.desktop"
cat "$here/annstudio-mime.xml" > "$data/mime/packages/annstudio.xml"
cat "$here/annstudio.svg" > "$data/icons/hicolor/scalable/apps/annstudio.svg"

if command -v update-mime-database > /dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database > /dev/null; then update-desktop-database "$data/applications"; fi
echo "ANN Studio is in your menu."
