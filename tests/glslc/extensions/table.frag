#version 450
// A table is an initialiser, and no row of stores.
// has: OpVariable %[0-9]+ (Function|Private) %[0-9]+
layout(location = 0) flat in int index;
layout(location = 0) out float weight;
const float weights[] = {0.5, 0.25, 0.125};

void main()
{
    weight = weights[index];
}
