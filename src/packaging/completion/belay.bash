# belay itself lists the candidates. Where it has none, bash completes file names.
_belay() {
    local line=${COMP_LINE:0:COMP_POINT} words
    # Not COMP_WORDS, which splits --flag=value and URNs.
    read -ra words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=("")
    mapfile -t COMPREPLY < <("$1" __complete "${words[@]:1}" 2>/dev/null | cut -f1)
}
complete -o default -F _belay belay
