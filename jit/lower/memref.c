/* The memref dialect, but for its allocations, views and atomics. Nothing here checks an index or
 * a shape: passes have put a kiln.check before each that may be wrong. */
#include "dialects/memref/memref.h"
#include "jit/abi.h"
#include "jit/lower/frame.h"

static const Memref *source_of(Lowering *l, const Op *op) {
    return lowered_memref(l, op->operands.items[0]);
}

static LLVMValueRef address_in_bounds(Lowering *l, const Value *memref, Values indices) {
    LLVMValueRef address = address_of(l, memref, indices);
    if (address != lowered_memref(l, memref)->data && LLVMIsAGetElementPtrInst(address))
        LLVMSetIsInBounds(address, true);
    return address;
}

static Status lower_load(Lowering *l, const Op *op) {
    const Value *memref = operand(op, LOAD_MEMREF);
    const Type *type = type_of(result_of(op));
    LLVMValueRef address = address_in_bounds(l, memref, operands(op, LOAD_INDICES));
    if (!is_memref(type))
        return define_result(l, op, load_from(l, type, address, memref));
    PartList parts = {0};
    load_element_slot(l, type, address, &parts);
    for (size_t i = 0; i < parts.count; i++) /* what is looked up must be what is used */
        parts.items[i] = LLVMBuildFreeze(l->builder, parts.items[i], "");
    define_parts(l, op->results, parts.items);
    return STATUS_OK;
}

static Status lower_store(Lowering *l, const Op *op) {
    Value *value = operand(op, STORE_VALUE), *memref = operand(op, STORE_MEMREF);
    LLVMValueRef address = address_in_bounds(l, memref, operands(op, STORE_INDICES));
    if (is_memref(type_of(value)))
        store_slot(l, type_of(value), init_slot(l, type_of(value), address),
                   parts_of(l, VALUES(value)));
    else
        store_to(l, type_of(value), lowered(l, value), address, memref);
    return STATUS_OK;
}

static LLVMValueRef first_element(Lowering *l, const Memref *memref) {
    return advance(l, memref->data, memref->type->element, memref->offset);
}

static LLVMValueRef count_elements(Lowering *l, const Memref *memref) {
    LLVMValueRef count = const_i64(l, 1);
    for (size_t d = 0; d < rank_of(memref->type); d++)
        count = index_mul(l, count, memref->sizes[d]);
    return count;
}

static void count_copy(Lowering *l, LLVMValueRef bytes) {
    size_t offset = offsetof(ContextHeader, bytes_copied);
    LLVMValueRef before = load_word(l, l->i64, l->frame->context, offset);
    store_word(l, index_add(l, before, bytes), l->frame->context, offset);
}

/* For ranked memrefs of any layout. */
static void copy_by_element(Lowering *l, const Memref *from, const Memref *to, LLVMValueRef size) {
    LLVMValueRef count = count_elements(l, from), at[MAX_RANK];
    count_copy(l, index_mul(l, count, size));
    LLVMBasicBlockRef copy = new_block(l), done = new_block(l);
    LLVMBuildCondBr(l->builder, LLVMBuildIsNull(l->builder, count, ""), done, copy);
    enter_block(l, copy);
    Repeat each = repeat_begin(l, count);
    LLVMValueRef rest = each.index;
    for (size_t d = rank_of(from->type); d-- > 0;) {
        at[d] = LLVMBuildURem(l->builder, rest, from->sizes[d], "");
        rest = LLVMBuildUDiv(l->builder, rest, from->sizes[d], "");
    }
    LLVMValueRef source = element_address(l, from, at);
    LLVMBuildMemMove(l->builder, element_address(l, to, at), 1, source, 1, size);
    repeat_end(l, each);
    LLVMBuildBr(l->builder, done);
    enter_block(l, done);
}

static Status lower_copy(Lowering *l, const Op *op) {
    Value *source = operand(op, COPY_SOURCE), *target = operand(op, COPY_TARGET);
    const Memref *from = lowered_memref(l, source), *to = lowered_memref(l, target);
    bool is_ranked = !from->type->is_unranked && !to->type->is_unranked;
    LLVMValueRef size = const_i64(l, (int64_t)element_size(from->type->element));
    if (!has_strides(from->type) || !has_strides(to->type)) {
        if (!is_ranked)
            return cannot_lower(l, "needs a strided layout beside an unranked memref");
        copy_by_element(l, from, to, size);
    } else if (is_ranked && is_contiguous(from->type) && is_contiguous(to->type)) {
        LLVMValueRef bytes = index_mul(l, count_elements(l, from), size);
        LLVMValueRef start = first_element(l, from);
        LLVMBuildMemMove(l->builder, first_element(l, to), 1, start, 1, bytes);
        count_copy(l, bytes);
    } else {
        LLVMValueRef read = descriptor_in(l, from->type, slot_holding(l, source));
        LLVMValueRef written = descriptor_in(l, to->type, slot_holding(l, target));
        call_runtime(l, "rt_copy", l->void_type, ARGS(read, written, from->rank, size));
    }
    return STATUS_OK;
}

static Status lower_dim(Lowering *l, const Op *op) {
    const Memref *memref = source_of(l, op);
    LLVMValueRef wanted = lowered(l, operand(op, DIM_INDEX)), size = const_i64(l, 0);
    for (size_t d = 0; d < held_rank(memref); d++) {
        LLVMValueRef is_it =
            LLVMBuildICmp(l->builder, LLVMIntEQ, wanted, const_i64(l, (int64_t)d), "");
        if (is_constant(is_it, 1))
            size = memref->sizes[d];
        else if (!is_constant(is_it, 0))
            size = LLVMBuildSelect(l->builder, is_it, memref->sizes[d], size, "");
    }
    return define_result(l, op, size);
}

static Status lower_metadata(Lowering *l, const Op *op) {
    const Memref *memref = source_of(l, op);
    Value *const *results = op->results.items;
    size_t rank = rank_of(memref->type);
    define_parts(l, VALUES(results[0]), (LLVMValueRef[]){memref->owner, memref->data});
    define(l, results[1], memref->offset);
    for (size_t d = 0; d < rank; d++) {
        define(l, results[2 + d], memref->sizes[d]);
        define(l, results[2 + rank + d], memref->strides[d]);
    }
    return STATUS_OK;
}

static LLVMValueRef embed(Lowering *l, const Op *global) {
    LLVMValueRef address = map_get(&l->unit->constants, global);
    if (address)
        return address;
    const Type *type = op_attr(global, "type")->type;
    Text data = op_attr(global, "initial_value")->data;
    size_t size = (size_t)element_count(type) * storage_size(type->element);
    char *bytes = NEW_ARRAY(l->arena, char, size + 1);
    for (size_t i = 0; i < size; i++) /* a splat holds one element */
        bytes[i] = data.data[i % data.length];
    address =
        const_global(l, LLVMConstStringInContext2(l->llvm, bytes, size, true), EMBEDDED_ALIGNMENT);
    map_put(&l->unit->constants, global, address);
    return address;
}

static Status lower_get_global(Lowering *l, const Op *op) {
    const Op *global = resolve_symbol(&l->unit->plan->symbols, op, op_attr(op, "name"));
    Memref *memref = new_memref(l, type_of(result_of(op)));
    if (memref->type->layout && !is_contiguous(memref->type))
        return cannot_lower(l, "needs a global whose elements are in row-major order");
    const void *owner = op_attr(global, "constant") ? CONSTANT_OWNER : NULL;
    memref->owner = LLVMConstIntToPtr(const_i64(l, (intptr_t)owner), l->ptr);
    memref->data =
        is_embedded_global(global) ? embed(l, global) : outside_address(l, GLOBAL_PREFIX, global);
    apply_layout_symbols(l, memref, NULL);
    if (!is_constant(memref->offset, 0))
        memref->data = advance(l, memref->data, memref->type->element,
                               LLVMBuildNeg(l->builder, memref->offset, ""));
    define_memref(l, result_of(op), memref);
    return STATUS_OK;
}

static Status lower_prefetch(Lowering *l, const Op *op) {
    LLVMValueRef address = address_of(l, operand(op, LOAD_MEMREF), operands(op, LOAD_INDICES));
    if (op_int(op, "isDataCache", 1))
        call_intrinsic(l, "llvm.prefetch", OVERLOADS(l->ptr),
                       ARGS(address, const_i32(l, op_int(op, "isWrite", 0) != 0),
                            const_i32(l, (int32_t)op_int(op, "localityHint", 3)), const_i32(l, 1)));
    return STATUS_OK;
}

/* Each result is its operand, under another type. */
static Status lower_casts(Lowering *l, const Op *op) {
    for (size_t i = 0; i < op->results.count; i++) {
        const Memref *source = lowered_memref(l, op->operands.items[i]);
        const Type *type = type_of(op->results.items[i]);
        if (type->layout != source->type->layout &&
            !(has_strides(type) && has_strides(source->type)))
            return cannot_lower(l, "cannot change a layout that is not strided");
        define_memref(l, op->results.items[i], source);
    }
    return STATUS_OK;
}

Status lower_memref(Lowering *l, const Op *op) {
    switch (op->code) {
    case MEMREF_LOAD:
        return lower_load(l, op);
    case MEMREF_STORE:
        return lower_store(l, op);
    case MEMREF_ALLOC:
    case MEMREF_ALLOCA:
        return lower_allocation(l, op);
    case MEMREF_REALLOC:
        return lower_realloc(l, op);
    case MEMREF_DEALLOC:
        free_memref(l, source_of(l, op));
        return STATUS_OK;
    case MEMREF_ALLOCA_SCOPE:
        return lower_nested_region(l, op);
    case MEMREF_ATOMIC_RMW:
    case MEMREF_GENERIC_ATOMIC_RMW:
        return lower_atomic(l, op);
    case MEMREF_ASSUME_ALIGNMENT:
    case MEMREF_CAST:
    case MEMREF_DISTINCT_OBJECTS:
    case MEMREF_MEMORY_SPACE_CAST:
        return lower_casts(l, op);
    case MEMREF_COPY:
        return lower_copy(l, op);
    case MEMREF_DIM:
        return lower_dim(l, op);
    case MEMREF_RANK:
        return define_result(l, op, source_of(l, op)->rank);
    case MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX:
        return define_result(l, op,
                             LLVMBuildPtrToInt(l->builder, source_of(l, op)->data, l->i64, ""));
    case MEMREF_EXTRACT_STRIDED_METADATA:
        return lower_metadata(l, op);
    case MEMREF_GET_GLOBAL:
        return lower_get_global(l, op);
    case MEMREF_PREFETCH:
        return lower_prefetch(l, op);
    case MEMREF_GLOBAL:
        return cannot_lower(l, "must be directly within a module");
    default:
        return lower_view(l, op);
    }
}
