# awk -f swap_in_arb.awk PROGRAMS TEST: prints a .shader_test with ARB programs in place of its GLSL,
# and with `parameter` commands in place of `uniform`. It exits 3 if the test cannot be run so.

function give_up() { unfit = 1; exit 3 }

function set_parameters(stage, name, element, columns, rows, values, first,    c, r, at, text) {
    for (c = 0; c < columns; c++) {
        text = ""
        for (r = 0; r < 4; r++) {
            at = first + c * rows + r
            text = text (r ? ", " : "") (r < rows && at in values ? values[at] : 0)
        }
        commands = commands "parameter local_" stage " " \
            (slots[stage, name] + element * columns + c) " (" text ")\n"
    }
}

function set_uniform(    name, element, columns, rows, values, stage) {
    gsub(/[;(),]/, " ")
    split($0, values, " ")
    name = $3
    element = 0
    if (match(name, /\[[0-9]+\]$/)) {
        element = substr(name, RSTART + 1) + 0
        name = substr(name, 1, RSTART - 1)
    }
    if (/0x/ || (name in units && units[name] + element in moved)) give_up()
    if (name in units) moved[units[name] + element] = $4

    columns = $2 ~ /^mat/ ? substr($2, 4, 1) : 1
    rows = $2 ~ /[234]$/ ? substr($2, length($2)) : 1
    for (stage in stages)
        if ((stage, name) in slots) set_parameters(stage, name, element, columns, rows, values, 4)
}

NR == FNR && /^!!ARB/ {
    stage = substr($0, 6, 2)
    stages[stage]
    programs[++lines] = stage == "vp" ? "[vertex program]" : "[fragment program]"
}
NR == FNR {
    programs[++lines] = $0
    if ($1 != "#") next
    name = substr($2, 1, length($2) - 1)
    number = $3
    sub(/^[^[]*\[/, "", number)
    if ($3 ~ /^texture/) units[name] = number + 0
    if ($3 ~ /^vertex.attrib/ && number + 0 != 0) give_up()
    if ($3 !~ /^program.local/) next
    if (name ~ /^gl_/) give_up()

    slots[stage, name] = number + 0
    vectors = sub(/^[0-9]+\.\./, "", number) ? number - slots[stage, name] + 1 : 1
    if (split($0, values, " ") > 5) set_parameters(stage, name, 0, vectors, (NF - 5) / vectors, values, 6)
    next
}

/^\[[a-z ]+\]/ { section = $0; if (section ~ /vertex data|passthrough/) give_up(); next }
section ~ /require/ && $1 == "SIZE" { size = $0 }
section !~ /test/ || /^ *link / { next }
/^ *(enable|clip plane|active|verify|shade model)/ { give_up() }
$1 == "uniform" { set_uniform(); next }
{ commands = commands $0 "\n"; probes += /probe/ }

END {
    if (unfit || !probes) exit 3
    print "[require]\nGL >= 1.3\nGL_ARB_vertex_program\nGL_ARB_fragment_program\n" size
    for (i = 1; i <= lines; i++) {
        line = programs[i]
        if (line !~ /^#/ && match(line, /texture\[[0-9]+\],/)) {
            unit = substr(line, RSTART + 8) + 0
            sub(/texture\[[0-9]+\],/, "texture[" (unit in moved ? moved[unit] : 0) "],", line)
        }
        print line
    }
    printf "[test]\n%s", commands
}
