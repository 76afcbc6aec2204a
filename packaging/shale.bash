# Bash completion for shale. Commands, flags, targets and chips come from the command itself.
_shale() {
    local line=${COMP_LINE:0:COMP_POINT}
    local current=${line##*[[:space:]]} words=
    local commands command=
    commands=$("$1" --help | awk '/^Commands/ { on = 1; next } /^$/ { on = 0 } on { print $1 }')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi

    if [[ $line =~ --target[[:space:]=]+amd:[^[:space:]]*$ ]]; then
        # Bash breaks words at ':' and '=', and replaces only the last part.
        current=${current##*:}
        words=$("$1" check - --target amd: 2>&1 | sed -n 's/,//g; s/.*the chips are //p')
    elif [[ $line =~ --target[[:space:]=]+[^[:space:]]*$ ]]; then
        current=${current##*=}
        words=$("$1" compile --help | sed -n 's/CHIP//; s/^Targets://p')
    elif [[ $current == -* ]]; then
        words=$("$1" $command --help | grep -oE '^  -[-[:alnum:]]+')
    elif ((COMP_CWORD == 1)); then
        words=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    if [[ ${COMPREPLY[*]} == amd: ]]; then
        compopt -o nospace
    fi
}
complete -o bashdefault -o default -F _shale shale
