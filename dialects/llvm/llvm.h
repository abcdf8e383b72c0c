/* The llvm dialect: pointers, structs and unchecked memory.
 *
 * An op that another dialect has too names that twin, and passes/legalize/llvm.c replaces it. The
 * others reach jit/lower/llvm.c. An op that touches memory states no effects, so that every pass
 * takes it to do anything. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect llvm_dialect;

/* The rows after these are known by their Meaning alone. */
enum {
    LLVM_ADDRESSOF = FIRST_CODE(DIALECT_LLVM),
    LLVM_ALLOCA,
    LLVM_ATOMICRMW,
    LLVM_BITCAST,
    LLVM_CALL,
    LLVM_CMPXCHG,
    LLVM_CONSTANT,
    LLVM_EXTRACTELEMENT,
    LLVM_EXTRACTVALUE,
    LLVM_FENCE,
    LLVM_FREEZE,
    LLVM_FUNC,
    LLVM_GETELEMENTPTR,
    LLVM_GLOBAL,
    LLVM_ICMP,
    LLVM_INSERTELEMENT,
    LLVM_INSERTVALUE,
    LLVM_INTTOPTR,
    LLVM_LOAD,
    LLVM_POISON,
    LLVM_PTRTOINT,
    LLVM_RETURN,
    LLVM_SHUFFLEVECTOR,
    LLVM_STACKRESTORE,
    LLVM_STACKSAVE,
    LLVM_STORE,
    LLVM_UNDEF,
    LLVM_ZERO,
};

/* A row's `data`. With neither a twin nor an intrinsic, the op is a hint that is dropped, and a
 * result of it is its first operand. */
typedef struct Meaning {
    OpCode twin;
    const char *intrinsic;
    /* The types in the intrinsic's name: a digit for an operand's, and `r` for the result's. */
    const char *overloads;
    /* The attributes that follow the operands as arguments, with spaces between. */
    const char *immediates;
} Meaning;

static inline const Meaning *meaning_of(const Op *op) { return op->info->def->data; }

/* In `rawConstantIndices`, stands for the next of the dynamic indices. */
#define DYNAMIC_INDEX INT32_MIN

/* On the func.func that an llvm.func declaration becomes: it is a function of C's. */
#define C_DECLARATION "llvm.c_declaration"
/* Likewise, if it takes more arguments than it names. */
#define VARIADIC "llvm.variadic"

enum { LINKAGE_PRIVATE = 1, LINKAGE_INTERNAL };

extern const EnumDef atomic_ordering_enum;

const Type *llvm_pointer_type(Context *context);
/* Whether a value can have the type. */
bool is_llvm_value(const Type *type);
static inline size_t member_count(const Type *aggregate) {
    return aggregate->element ? (size_t)aggregate->shape.items[0] : aggregate->inputs.count;
}
static inline const Type *member_at(const Type *aggregate, size_t index) {
    return aggregate->element ? aggregate->element : aggregate->inputs.items[index];
}
/* What a path into structs and arrays leads to; NULL if there is no such member. */
const Type *nested_member(const Type *type, Ints path);
/* In bytes, as a member of a struct. */
size_t natural_alignment(const Type *type);
/* Whether a function of this type takes or gives a pointer. */
bool passes_pointers(const Type *signature);
/* The number in a constant or a global, with the type that the op gives it. */
const Attr *scalar_as(const Attr *value, const Type *type);
/* Of a load or a store of either dialect; 0 if it states none. */
int64_t stated_alignment(const Op *op);

/* What holds a value of the type: its numbers if it is one or an array of them, else its bytes. */
const Type *tensor_for(const Type *type);
/* The first contents of a global, as a tensor. NULL if they hold an address or need arithmetic, and
 * for a constant that is built in a region, which LLVM can fold where it is. */
const Attr *initial_elements(const Op *global);
