/* What the files of this folder share, beyond what every dialect's lowering sees.
 *
 * Every routine takes the call's context and returns 0 or STATUS_TRAPPED. A function then takes a
 * slot for each result and the parts of its arguments, or a record of these if they are many. The
 * parts of a memref are those of its scalars that its type leaves open; any other value is its own
 * one part. A slot is memory that holds a value as abi.h lays it out. */
#pragma once

#include "jit/lower/lower.h"
#include "jit/lower/plan.h"
#include "jit/lower/unit.h"

typedef LIST(LLVMValueRef) PartList;
typedef LIST(LLVMTypeRef) PartTypes;

#define ARGS_OF(list) ((Args){(list).items, (list).count})

/* A stretch of code whose scratch memory ends with it. */
typedef struct Scope {
    struct Scope *outer;
    LLVMBasicBlockRef block;
    LLVMValueRef before_start; /* the block's last instruction when the scope began, or NULL */
    LLVMValueRef mark;
    bool is_iteration; /* of a loop: ends only memory that is not seen afterwards */
    bool is_outlived;
} Scope;

typedef struct Frame {
    Routine *routine;
    LLVMValueRef function, context;
    LLVMBasicBlockRef failed;    /* returns STATUS_TRAPPED */
    LLVMBasicBlockRef preheader; /* in an innermost scheduled loop, the block before it */
    Map values;
    LLVMValueRef *results; /* the slots of a function's */
    LLVMValueRef sites;    /* the table that a shared kernel is passed */
    Scope *scope;          /* NULL where the runtime ends the scratch memory */
    LLVMValueRef area;     /* where the temporaries of each op lie */
    size_t area_used, area_size;
    size_t alloca_bytes;
    bool is_optimized;
    LLVMMetadataRef debug_scope;
} Frame;

/* ops.c */

Status lower_op(Lowering *l, const Op *op);
/* All but the terminator. */
Status lower_block(Lowering *l, const Block *block);

/* values.c */

size_t part_count(const Type *type);
void push_part_types(Lowering *l, PartTypes *list, Types types);
void push_memref_parts(Lowering *l, PartList *list, const Memref *memref);
void push_parts(Lowering *l, PartList *list, Values values);
LLVMValueRef *parts_of(Lowering *l, Values values);
Memref *memref_from_parts(Lowering *l, const Type *type, const LLVMValueRef *parts);
void define_parts(Lowering *l, Values values, const LLVMValueRef *parts);
/* How many of its sizes and strides mean something, or may. */
size_t held_rank(const Memref *memref);
void set_row_major_strides(Lowering *l, Memref *memref);
bool is_constant(LLVMValueRef value, int64_t wanted);

/* calls.c */

void add_attribute(Lowering *l, LLVMValueRef function, const char *name);
LLVMValueRef declare_function(Lowering *l, const char *symbol, LLVMTypeRef type);
LLVMValueRef call_pointer(Lowering *l, LLVMValueRef function, LLVMTypeRef result, Args args);
LLVMValueRef call_symbol(Lowering *l, const char *symbol, LLVMTypeRef result, Args args);
LLVMValueRef outside_address(Lowering *l, const char *prefix, const Op *symbol);
LLVMValueRef const_global(Lowering *l, LLVMValueRef contents, unsigned alignment);
LLVMValueRef metadata_node(Lowering *l, LLVMMetadataRef *items, size_t count);
LLVMMetadataRef metadata_text(Lowering *l, const char *text);

/* traps.c */

/* The address of a Site for `l->op`. */
LLVMValueRef site_here(Lowering *l, Trap trap, Text message);
LLVMValueRef site_constant(Lowering *l, TrapSite site);
Status lower_check(Lowering *l, const Op *op);
/* Leaves the routine if a status is not 0, or a pointer is NULL. */
void propagate_trap(Lowering *l, LLVMValueRef status_or_pointer);
void poll_for_cancellation(Lowering *l);
void check_stack(Lowering *l, size_t needed);

/* access.c */

size_t element_size(const Type *type);
LLVMValueRef byte_offset(Lowering *l, LLVMValueRef address, size_t bytes);
LLVMValueRef load_word(Lowering *l, LLVMTypeRef type, LLVMValueRef address, size_t offset);
void store_word(Lowering *l, LLVMValueRef value, LLVMValueRef address, size_t offset);
/* load_value and store_value, with note_access for `memref` unless that is NULL. */
LLVMValueRef load_from(Lowering *l, const Type *type, LLVMValueRef address, const Value *memref);
void store_to(Lowering *l, const Type *type, LLVMValueRef value, LLVMValueRef address,
              const Value *memref);
LLVMValueRef frame_alloca(Lowering *l, size_t bytes, size_t alignment);
/* Lasts to the end of `l->op`. */
LLVMValueRef temporary_bytes(Lowering *l, size_t bytes, size_t alignment);

/* packed.c: for a type that is_packed_vector. */

LLVMValueRef load_packed(Lowering *l, const Type *type, LLVMValueRef address);
void store_packed(Lowering *l, const Type *type, LLVMValueRef value, LLVMValueRef address);

/* slots.c */

size_t descriptor_size(size_t rank);
size_t slot_size(const Type *type);
/* Readies `slot_size` bytes to be stored to. */
LLVMValueRef init_slot(Lowering *l, const Type *type, LLVMValueRef memory);
LLVMValueRef temporary_slot(Lowering *l, const Type *type);
/* The Descriptor in the slot of a memref, ranked or not. */
LLVMValueRef descriptor_in(Lowering *l, const Type *type, LLVMValueRef slot);
void load_slot(Lowering *l, const Type *type, LLVMValueRef slot, PartList *parts);
/* For a memref that is an element of another. */
void load_element_slot(Lowering *l, const Type *type, LLVMValueRef slot, PartList *parts);
void store_slot(Lowering *l, const Type *type, LLVMValueRef slot, const LLVMValueRef *parts);
LLVMValueRef slot_holding(Lowering *l, Value *value);
/* A record holds parts side by side, as a C struct would. */
LLVMTypeRef record_type(Lowering *l, PartTypes fields);
LLVMValueRef *load_fields(Lowering *l, LLVMTypeRef record, LLVMValueRef address, size_t first,
                          size_t end);
void store_fields(Lowering *l, LLVMTypeRef record, LLVMValueRef address, size_t first,
                  PartList fields);

/* layouts.c */

bool has_strides(const Type *memref);
/* For a layout that is not strided: where an element lies, and how many places there are. */
LLVMValueRef mapped_position(Lowering *l, const Memref *memref, const LLVMValueRef *indices);
LLVMValueRef mapped_extent(Lowering *l, const Memref *memref);
/* Fills in the offset and strides of a new allocation from the symbols of its layout. */
void apply_layout_symbols(Lowering *l, Memref *memref, const LLVMValueRef *symbols);

/* allocate.c */

void open_scope(Lowering *l, Scope *scope, bool is_iteration);
void close_scope(Lowering *l, Scope *scope);
Status lower_allocation(Lowering *l, const Op *op);
Status lower_place(Lowering *l, const Op *op);
Status lower_realloc(Lowering *l, const Op *op);
void free_memref(Lowering *l, const Memref *memref);

/* control.c */

/* A block with a phi for each part of some values. */
typedef struct Join {
    LLVMBasicBlockRef block;
    Args phis;
} Join;

Join new_join(Lowering *l, Types types);
/* Records what the builder's block passes to it; `jump` branches there too. */
void add_edge(Lowering *l, Join join, LLVMValueRef *parts);
void jump(Lowering *l, Join join, LLVMValueRef *parts);
void enter_block(Lowering *l, LLVMBasicBlockRef block);
/* The entry's arguments are defined already. Gives the parts of what the region yields. */
Status lower_region(Lowering *l, const Region *region, Types yielded, LLVMValueRef **parts);
Status lower_if(Lowering *l, const Op *op);
Status lower_index_switch(Lowering *l, const Op *op);
Status lower_nested_region(Lowering *l, const Op *op);

/* loops.c */

Status lower_for(Lowering *l, const Op *op);
Status lower_while(Lowering *l, const Op *op);

/* routines.c */

/* Makes `frame` current, with the builder at the routine's start. An entry has begun its call. */
void open_routine(Lowering *l, Frame *frame, Routine *routine, Overloads parameters);
void close_routine(Lowering *l, LLVMValueRef status);
LLVMValueRef routine_address(Lowering *l, const Routine *routine);

/* functions.c */

Status lower_function(Lowering *l, Routine *routine);
/* Lowers the body of the frame's function, which stores to the frame's `results`. */
Status lower_function_body(Lowering *l, const LLVMValueRef *arguments);
void emit_call(Lowering *l, LLVMValueRef function, Args slots, Args arguments);
/* What a function of the module takes for values with these parts. */
Args arguments_for(Lowering *l, Types types, const LLVMValueRef *parts);
Status lower_call(Lowering *l, const Op *op);
Status lower_function_constant(Lowering *l, const Op *op);

/* entries.c, kernels.c, memref.c, views.c and atomics.c */

Status lower_entry(Lowering *l, Routine *routine);
Status lower_kernel(Lowering *l, Routine *routine);
/* NULL unless the op runs as a kernel. */
const Launch *launch_of(Lowering *l, const Op *op);
Status lower_launch(Lowering *l, const Op *op);
Status lower_memref(Lowering *l, const Op *op);
Status lower_view(Lowering *l, const Op *op);
Status lower_atomic(Lowering *l, const Op *op);

/* profile.c */

Status lower_profile_mark(Lowering *l, const Op *op);

/* debug.c: all do nothing without `debug_info` or `has_lines`. */

void describe_unit(Lowering *l);
void describe_routine(Lowering *l);
void describe_location(Lowering *l);
void describe_values(Lowering *l, Values values);
