# Compares the comments of a source, the first file, with the reports in the second.
FNR == NR {
    if (match($0, /(\/\/|!) mark: [a-z_]+/)) {
        name = substr($0, RSTART, RLENGTH)
        sub(/.* /, "", name)
        marks[name] = source ":" FNR
    }
    if (match($0, /(\/\/|!) (fault|note): .*/)) {
        text = substr($0, RSTART)
        sub(/^[^ ]* /, "", text)
        kind = substr(text, 1, index(text, ":"))
        wanted[source ":" FNR ": " kind] = substr(text, length(kind) + 2)
    }
    next
}
/^ / { found[last] = found[last] $0; next }
{
    last = $1 " " $2
    found[last] = found[last] $0
    counts[last]++
}
function complain(text) {
    print text
    status = 1
}
END {
    for (key in wanted) {
        if (counts[key] != 1)
            complain(key " was reported " (counts[key] + 0) " times: " found[key])
        for (part = split(wanted[key], parts, / \| /); counts[key] && part > 0; part--) {
            text = parts[part]
            if (match(text, /@[a-z_]+/))
                text = substr(text, 1, RSTART - 1) marks[substr(text, RSTART + 1, RLENGTH - 1)] \
                       substr(text, RSTART + RLENGTH)
            if (!index(found[key], text))
                complain("no '" text "' in " found[key])
        }
    }
    for (key in found)
        if (!(key in wanted) && (key ~ /fault:$/ || index(key, "clean.") == 1))
            complain("unexpected: " found[key])
    exit status
}
