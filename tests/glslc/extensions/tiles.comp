#version 450
// has: OpSpecConstantOp .* IMul
// has: OpSpecConstantOp .* Select
// has: SpecId 3
// has: OpLoopMerge .* Unroll
// has: OpSelectionMerge .* DontFlatten
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 3) in;
layout(constant_id = 0) const int ROWS = 1;
layout(constant_id = 1) const bool PADS = false;
const uint STRIDE = gl_WorkGroupSize.x + (PADS ? 1 : 0);
layout(binding = 0) buffer Data { float values[]; };
shared float tile[ROWS * STRIDE];

float total(float sums[ROWS])
{
    float sum = 0.0;
    [[unroll]] for (int i = 0; i < sums.length(); i++)
        sum += sums[i];
    return sum;
}

void main()
{
    float sums[ROWS];
    for (int i = 0; i < ROWS; i++)
        sums[i] = values[i];
    [[dont_flatten]] if (values[0] > 0.0)
        tile[tile.length() - 1] = total(sums);
    barrier();
    values[0] = tile[gl_LocalInvocationIndex];
}
