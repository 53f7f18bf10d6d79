#compdef belay
# belay itself lists the candidates, each with a tab and a description.
local -a lines
lines=(${(f)"$("$words[1]" __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
lines=("${(@)lines/$'\t'/:}")
if (($#lines)); then
    _describe belay lines
else
    _files
fi
