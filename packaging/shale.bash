# Bash completion for shale. Commands, flags and targets come from its own help.
_shale() {
    local line=${COMP_LINE:0:COMP_POINT}
    local current=${line##*[[:space:]]} words=
    local commands command=
    commands=$("$1" --help | awk '/^Commands/ { on = 1; next } /^$/ { on = 0 } on { print $1 }')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi

    if [[ $line =~ --target[[:space:]]+[^[:space:]]*$ ]]; then
        words=$("$1" compile --help | sed -n 's/CHIP//; s/^Targets://p')
    elif [[ $current == -* ]]; then
        words=$("$1" $command --help | awk '/^  -/ { print $1 }')
    elif ((COMP_CWORD == 1)); then
        words=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _shale shale
