/* Tells LLVM which accesses cannot overlap. Each alias class becomes a type of LLVM's type-based
 * analysis, which takes one tag for an access however many classes there are. */
#include "passes/analysis/aliases.h"

#include "jit/lower/frame.h"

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
