# belay itself lists the candidates, each with a tab and a description.
function __belay_candidates
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    $words[1] __complete $words[2..-1] "$current" 2>/dev/null
end
complete -c belay -n '__belay_candidates | string length -q' -f -a '(__belay_candidates)'
