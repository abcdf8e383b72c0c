/* Tells LLVM which accesses cannot overlap. Each allocation and each tensor argument is a class of
 * its own, and all other memory from outside the function is one more. A class becomes a type of
 * LLVM's type-based analysis, which takes one tag for an access however many classes there are. */
#include "dialects/core/effects.h"
#include "dialects/memref/memref.h"
#include "jit/lower/frame.h"

const void *alias_class(const Value *memref) {
    const Value *root = underlying_buffer((Value *)memref);
    const void *outside = type_of(root)->context;
    if (!root->op) {
        const Op *function = owner_of(root->block);
        if (!has_trait(function, OP_FUNCTION) || root->block != body_of(function, 0))
            return NULL;
        return argument_attr(function, root->index, WAS_TENSOR) ? (const void *)root : outside;
    }
    switch (root->op->code) {
    case MEMREF_ALLOC:
    case MEMREF_ALLOCA:
    case MEMREF_REALLOC:
    case RT_ALLOC_RESULT:
    case RT_SCRATCH:
        return root;
    case MEMREF_GET_GLOBAL:
        return outside;
    default:
        return NULL;
    }
}

static LLVMValueRef new_tag(Lowering *l) {
    LLVMMetadataRef zero = LLVMValueAsMetadata(const_i64(l, 0));
    LLVMMetadataRef root =
        LLVMMDNodeInContext2(l->llvm, (LLVMMetadataRef[]){metadata_text(l, "kiln")}, 1);
    LLVMMetadataRef name =
        metadata_text(l, arena_printf(l->arena, "%zu", l->unit->alias_tags.count));
    LLVMMetadataRef type = LLVMMDNodeInContext2(l->llvm, (LLVMMetadataRef[]){name, root, zero}, 3);
    return metadata_node(l, (LLVMMetadataRef[]){type, type, zero}, 3);
}

LLVMValueRef note_access(Lowering *l, LLVMValueRef access, const Value *memref) {
    const void *class = l->options->opt_level ? alias_class(memref) : NULL;
    if (!class)
        return access;
    LLVMValueRef tag = map_get(&l->unit->alias_tags, class);
    if (!tag) {
        tag = new_tag(l);
        map_put(&l->unit->alias_tags, class, tag);
    }
    LLVMSetMetadata(access, LLVMGetMDKindIDInContext(l->llvm, "tbaa", 4), tag);
    return access;
}
