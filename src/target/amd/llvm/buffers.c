/* Blocks, push constants and buffer references, all of which are reached by byte offsets. */
#include "target/amd/llvm/writer.h"

#define GLOBAL_POINTER "ptr addrspace(1)"

typedef enum space {
    SPACE_UNIFORM,
    SPACE_CHOSEN_UNIFORM, /* its descriptor may differ by lane, which no scalar load allows */
    SPACE_STORAGE,
    SPACE_PUSH_CONSTANTS,
    SPACE_GLOBAL,
} space;

typedef struct location {
    space space;
    term base; /* a descriptor or a pointer */
    term offset_bytes;
    const ir_variable *variable; /* of a storage block */
} location;

static bool is_chosen_at_run_time(const ir_instr *block)
{
    return block->op == OP_deref &&
           (!ir_is_constant(block->sources[1]) || is_chosen_at_run_time(block->sources[0].def));
}

/* Push constants have no descriptor to check their range. */
static term push_constant_offset(writer *w, const ir_instr *ref)
{
    const ir_type *type = ref->ref.type;
    uint32_t size = w->plan->compiled->options.layout.push_constant_bytes;
    uint32_t read = type->lanes * ir_kind_bits(ir_base_kind(type->base)) / 8;
    bool is_known = ir_is_constant(ref->sources[1]);
    uint64_t end = (is_known ? ir_constant_bits(ref->sources[1], 0) : 0) + read;
    if (end > size && w->plan->compiled->options.has_layout)
        fail_at(w->ctx, w->loc, "this reads push constants up to byte %llu, but the layout has %u",
                (unsigned long long)end, size);
    return ll_at_most(w, lane_of(w, ref->sources[1], 0), size - MIN(read, size));
}

static location locate(writer *w, const ir_instr *ref)
{
    const ir_instr *block = ref->sources[0].def;
    location at = {.offset_bytes = lane_of(w, ref->sources[1], 0), .variable = block->ref.variable};
    if (block->op == OP_cast) {
        at.space = SPACE_GLOBAL;
        at.base = ll_instruction(w, "inttoptr i64 %s to " GLOBAL_POINTER,
                                 lane_of(w, block->sources[0], 0));
    } else if (block->ref.mode == IR_MODE_PUSH_CONSTANT) {
        at.space = SPACE_PUSH_CONSTANTS;
        at.base = "%push_constants";
        at.offset_bytes = push_constant_offset(w, ref);
    } else {
        at.space = is_chosen_at_run_time(block) ? SPACE_CHOSEN_UNIFORM : SPACE_UNIFORM;
        if (block->ref.mode == IR_MODE_BUFFER)
            at.space = SPACE_STORAGE;
        at.base = load_descriptor(w, block, 0, 4);
    }
    return at;
}

static location moved(writer *w, location at, uint32_t bytes)
{
    if (bytes > 0)
        at.offset_bytes = ll_add(w, at.offset_bytes, ll_number(w, bytes));
    return at;
}

static term global_pointer(writer *w, location at)
{
    return ll_instruction(w, "getelementptr i8, " GLOBAL_POINTER " %s, i32 %s", at.base,
                          at.offset_bytes);
}

/* Up to four words, or one value of 8 or 16 bits. */
static term load_piece(writer *w, location at, const char *type, unsigned alignment)
{
    bool is_narrow = alignment < 4;
    if (at.space == SPACE_GLOBAL)
        return ll_instruction(w, "load %s, " GLOBAL_POINTER " %s, align %u", type,
                              global_pointer(w, at), alignment);
    if (at.space == SPACE_PUSH_CONSTANTS && is_narrow)
        return ll_instruction(w, "load %s, " CONSTANT_POINTER " %s, align %u", type,
                              ll_instruction(w, "getelementptr i8, " CONSTANT_POINTER " %s, i32 %s",
                                             at.base, at.offset_bytes),
                              alignment);
    if (at.space == SPACE_PUSH_CONSTANTS)
        return load_constant(w, type, at.base, at.offset_bytes);
    if (at.space == SPACE_UNIFORM && !is_narrow)
        return ll_instruction(w, "call %s @llvm.amdgcn.s.buffer.load(<4 x i32> %s, i32 %s, i32 0)",
                              type, at.base, at.offset_bytes);
    return ll_instruction(
        w, "call %s @llvm.amdgcn.raw.buffer.load(<4 x i32> %s, i32 %s, i32 0, i32 %u)", type,
        at.base, at.offset_bytes, at.space == SPACE_STORAGE ? cache_bits(w, at.variable, true) : 0);
}

static void store_piece(writer *w, location at, const char *type, unsigned alignment, term value)
{
    if (at.space == SPACE_GLOBAL)
        ll_statement(w, "store %s %s, " GLOBAL_POINTER " %s, align %u", type, value,
                     global_pointer(w, at), alignment);
    else
        ll_statement(
            w,
            "call void @llvm.amdgcn.raw.buffer.store(%s %s, <4 x i32> %s, i32 %s, i32 0, i32 %u)",
            type, value, at.base, at.offset_bytes, cache_bits(w, at.variable, false));
}

/* The integer type in which a number of less than a word is moved; otherwise null. */
static const char *narrow_type(ir_kind kind)
{
    if (kind == IR_I8)
        return "i8";
    return ir_kind_bits(kind) == 16 ? "i16" : NULL;
}

/* Scalars of one kind, side by side. */
static void load_scalars(writer *w, location at, ir_kind kind, unsigned count, term *scalars)
{
    if (narrow_type(kind)) {
        unsigned bytes = ir_kind_bits(kind) / 8;
        for (unsigned i = 0; i < count; i++)
            scalars[i] = ll_instruction(
                w, "bitcast %s %s to %s", narrow_type(kind),
                load_piece(w, moved(w, at, bytes * i), narrow_type(kind), bytes), type_of(kind));
        return;
    }

    const char *element = kind == IR_F32 ? "float" : "i32";
    unsigned width = ir_kind_bits(kind) == 64 ? 2 : 1;
    term words[2 * IR_MAX_LANES + 1] = {0};
    for (unsigned first = 0; first < count * width; first += 4) {
        unsigned size = MIN(count * width - first, 4);
        term piece = load_piece(w, moved(w, at, 4 * first), vector_type(w, element, size), 4);
        for (unsigned i = 0; i < size; i++)
            words[first + i] = take_element(w, element, size, piece, i);
    }
    for (unsigned i = 0; i < count; i++)
        scalars[i] = kind == IR_F32 ? words[i] : join_words(w, kind, &words[i * width]);
}

void write_loose_load(writer *w, const ir_instr *instr, term offset_bytes, uint32_t scalar_bytes)
{
    location at = {SPACE_UNIFORM, loose_descriptor(w), offset_bytes, NULL};
    ir_kind kind = (ir_kind)instr->kind;
    unsigned together =
        (kind == IR_B1 ? 4 : ir_kind_bits(kind) / 8) == scalar_bytes ? instr->lanes : 1;
    for (unsigned lane = 0; lane < instr->lanes; lane += together)
        load_scalars(w, moved(w, at, lane * scalar_bytes), kind, together,
                     &w->values[instr->id][lane]);
}

static void store_narrow(writer *w, location at, ir_kind kind, term scalar)
{
    term bits = ll_instruction(w, "bitcast %s %s to %s", type_of(kind), scalar, narrow_type(kind));
    store_piece(w, at, narrow_type(kind), ir_kind_bits(kind) / 8, bits);
}

static void store(writer *w, const ir_instr *instr, location at)
{
    ir_value value = instr->sources[1];
    ir_kind kind = ir_kind_of(value);
    term words[2 * IR_MAX_LANES + 1] = {0};
    FOR_EACH_BIT(lane, instr->immediate) {
        term scalar = lane_of(w, value, lane);
        unsigned bytes = ir_kind_bits(kind) / 8;
        if (narrow_type(kind))
            store_narrow(w, moved(w, at, bytes * lane), kind, scalar);
        else
            split_words(w, kind, false, scalar, &words[lane * ir_kind_bits(kind) / 32]);
    }

    /* Each run of words is one store. GFX6 has none of three. */
    for (unsigned first = 0; first < 2 * IR_MAX_LANES; first++) {
        unsigned size = 0;
        while (size < 4 && words[first + size])
            size++;
        if (size == 0)
            continue;
        size -= size == 3 && w->generation == AMD_GFX6;
        term piece = make_vector(w, "i32", &words[first], size);
        store_piece(w, moved(w, at, 4 * first), vector_type(w, "i32", size), 4, piece);
        first += size - 1;
    }
}

const char *atomic_name(ir_atomic operation)
{
    static const char names[][8] = {"add", "smin", "umin", "smax", "umax",
                                    "and", "or",   "xor",  "swap", "cmpswap"};
    return names[operation];
}

/* The operation on floats that an atomic is, or OP_undef. */
static ir_op float_operation(writer *w, const ir_instr *instr)
{
    ir_kind kind = (ir_kind)instr->kind;
    ir_op op = OP_undef;
    if (ir_kind_is_float(kind) && instr->immediate == IR_ATOMIC_ADD)
        op = OP_fadd;
    else if (instr->immediate == IR_ATOMIC_FMIN || instr->immediate == IR_ATOMIC_FMAX)
        op = instr->immediate == IR_ATOMIC_FMIN ? OP_fmin : OP_fmax;
    if (ir_kind_bits(kind) < 32 ||
        (ir_kind_is_float(kind) && op == OP_undef && instr->immediate != IR_ATOMIC_EXCHANGE))
        REFUSE_HERE(w, "the AMD target lacks this atomic operation for this type");
    return op;
}

term write_pointer_atomic(writer *w, const ir_instr *instr, const char *pointer_type, term pointer)
{
    static const char names[][8] = {"add", "min", "umin", "max", "umax",
                                    "and", "or",  "xor",  "xchg"};
    const char *type = type_of((ir_kind)instr->kind);
    const char *scope = instr->sources[0].def->ref.mode == IR_MODE_SHARED ? "workgroup" : "agent";
    term data = lane_of(w, instr->sources[1], 0);
    ir_op on_floats = float_operation(w, instr);
    if (instr->immediate != IR_ATOMIC_COMPARE_SWAP)
        return ll_instruction(w, "atomicrmw %s %s %s, %s %s syncscope(\"%s\") monotonic",
                              on_floats != OP_undef ? ir_ops[on_floats].name
                                                    : names[instr->immediate],
                              pointer_type, pointer, type, data, scope);

    term pair = ll_instruction(
        w, "cmpxchg %s %s, %s %s, %s %s syncscope(\"%s\") monotonic monotonic", pointer_type,
        pointer, type, lane_of(w, instr->sources[2], 0), type, data, scope);
    return ll_instruction(w, "extractvalue {%s, i1} %s, 0", type, pair);
}

/* Few chips compute with floats in a buffer, so a lane swaps in its result until nothing has come
 * between. Its first guess at the old value is 0. */
static term swap_until_done(writer *w, const ir_instr *instr, location at, ir_op op,
                            const char *word)
{
    ir_kind kind = (ir_kind)instr->kind;
    const char *before = w->block;
    uint32_t id = ++w->name_count;
    ll_statement(w, "br label %%retry%u", id);

    begin_block(w, ll_text(w, "retry%u", id));
    term guess =
        ll_instruction(w, "phi %s [0, %%%s], [%%found%u, %%retry%u]", word, before, id, id);
    term old = ll_instruction(w, "bitcast %s %s to %s", word, guess, type_of(kind));
    term result = write_lanewise(w, op, kind, IR_EXACT, (ir_kind[]){kind, kind},
                                 (term[]){old, lane_of(w, instr->sources[1], 0)});
    term bits = ll_instruction(w, "bitcast %s %s to %s", type_of(kind), result, word);
    ll_statement(w,
                 "%%found%u = call %s @llvm.amdgcn.raw.buffer.atomic.cmpswap(%s %s, %s %s, <4 x "
                 "i32> %s, i32 %s, i32 0, i32 0)",
                 id, word, word, bits, word, guess, at.base, at.offset_bytes);
    term is_done = ll_instruction(w, "icmp eq %s %%found%u, %s", word, id, guess);

    /* A helper lane swaps nothing, so it might never be done. */
    if (w->binary->hardware == AMD_PS)
        is_done = ll_select(w, IR_B1, ll_instruction(w, "call i1 @llvm.amdgcn.live.mask()"),
                            is_done, "true");
    ll_statement(w, "br i1 %s, label %%swapped%u, label %%retry%u", is_done, id, id);
    begin_block(w, ll_text(w, "swapped%u", id));
    return old;
}

static term atomic(writer *w, const ir_instr *instr, location at)
{
    if (at.space == SPACE_GLOBAL)
        return write_pointer_atomic(w, instr, GLOBAL_POINTER, global_pointer(w, at));

    ir_kind kind = (ir_kind)instr->kind;
    const char *type = ir_kind_bits(kind) == 64 ? "i64" : "i32";
    ir_op on_floats = float_operation(w, instr);
    if (on_floats != OP_undef)
        return swap_until_done(w, instr, at, on_floats, type);
    term data = ll_instruction(w, "bitcast %s %s to %s", type_of(kind),
                               lane_of(w, instr->sources[1], 0), type);
    if (instr->immediate == IR_ATOMIC_COMPARE_SWAP)
        data = ll_text(w, "%s, %s %s", data, type, lane_of(w, instr->sources[2], 0));
    term old = ll_instruction(
        w, "call %s @llvm.amdgcn.raw.buffer.atomic.%s(%s %s, <4 x i32> %s, i32 %s, i32 0, i32 0)",
        type, atomic_name((ir_atomic)instr->immediate), type, data, at.base, at.offset_bytes);
    return ll_instruction(w, "bitcast %s %s to %s", type, old, type_of(kind));
}

/* A buffer's record count is its size in bytes. */
static term array_length(writer *w, const ir_type *array, location at)
{
    if (array->length > 0)
        return ll_number(w, array->length);
    if (at.space >= SPACE_PUSH_CONSTANTS)
        REFUSE_HERE(w, "this array is in no buffer, so it has no length");
    term size = take_element(w, "i32", 4, at.base, 2);
    term rest = ll_instruction(w, "call i32 @llvm.usub.sat(i32 %s, i32 %s)", size, at.offset_bytes);
    return ll_instruction(w, "udiv i32 %s, %u", rest, MAX(array->stride_bytes, 1));
}

void write_buffer_access(writer *w, const ir_instr *instr)
{
    const ir_instr *ref = instr->sources[0].def;
    location at = locate(w, ref);
    if (instr->op == OP_load)
        load_scalars(w, at, (ir_kind)instr->kind, instr->lanes, w->values[instr->id]);
    else if (instr->op == OP_store)
        store(w, instr, at);
    else if (instr->op == OP_atomic)
        w->values[instr->id][0] = atomic(w, instr, at);
    else
        w->values[instr->id][0] = array_length(w, ref->ref.type, at);
}
