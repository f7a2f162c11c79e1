#!/bin/sh
# Gathers the licence texts of the libraries that are linked in, from the packages that own them:
#     licences.sh OUTPUT FILE...
# A FILE is a static archive, or else a licence text. Shared libraries are not part of the program, and are passed over.
set -eu
output=$1
shift

# texts_of ARCHIVE: the licence files of its package, a line each.
texts_of() {
    if owner=$(dpkg-query -S "$1" 2>/dev/null); then
        notice=/usr/share/doc/${owner%%:*}/copyright
        [ -f "$notice" ] || return 0
        echo "$notice"
        # Debian's notices leave out the texts that many packages share.
        grep -Eo '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$notice" || true
    elif source=$(rpm -qf --queryformat '%{SOURCERPM}' "$1" 2>/dev/null); then
        rpm -qa --queryformat '%{SOURCERPM} %{NAME}\n' | awk -v source="$source" '$1 == source { print $2 }' |
            xargs rpm -q --licensefiles | grep '^/' || true
    fi
}

list_texts() {
    for file in "$@"; do
        case $file in
        *.a)
            texts_of "$(readlink -f "$file")" | grep . ||
                echo "warning: no package has a licence text for $file; name one in the CMake variable TRUNNION_LICENCES" >&2
            ;;
        *.so | *.so.*) ;;
        *) echo "$file" ;;
        esac
    done
}

list_texts "$@" | awk '!seen[$0]++' | while read -r text; do
    folder=${text%/*}
    [ ! -f "$text" ] || printf '======== %s/%s ========\n\n%s\n\n' "${folder##*/}" "${text##*/}" "$(cat "$text")"
done >"$output.part"
mv "$output.part" "$output"
