/* The table of the llvm dialect: each op's form, and what it is to LLVM. */
#include "dialects/arith/arith.h"
#include "dialects/cf/switch.h"
#include "dialects/llvm/hooks.h"
#include "dialects/math/math.h"
#include "dialects/ub/ub.h"

/* clang-format off */
#define CASES(...) (const struct EnumCase[]){__VA_ARGS__, {0}}

const EnumDef linkage_enum = {.name = "linkage", .mnemonic = "llvm.linkage", .cases = CASES(
    {"external", 0}, {"private", LINKAGE_PRIVATE}, {"internal", LINKAGE_INTERNAL},
    {"available_externally", 3}, {"linkonce", 4}, {"linkonce_odr", 5}, {"weak", 6}, {"weak_odr", 7},
    {"common", 8}, {"extern_weak", 9})};
const EnumDef convention_enum = {.name = "convention", .mnemonic = "llvm.cconv", .cases = CASES(
    {"ccc", 0}, {"fastcc", 8}, {"coldcc", 9})};
const EnumDef tail_call_enum = {.name = "tail-call", .mnemonic = "llvm.tailcallkind",
    .cases = CASES({"none", 0}, {"tail", 1}, {"notail", 3})};
/* These four have arith's numbers, or LLVM's. */
const EnumDef icmp_enum = {.name = "icmp", .width = 64, .cases = int_predicate_cases};
const EnumDef fcmp_enum = {.name = "fcmp", .width = 64, .cases = CASES(
    {"_false", 0}, {"oeq", 1}, {"ogt", 2}, {"oge", 3}, {"olt", 4}, {"ole", 5}, {"one", 6},
    {"ord", 7}, {"ueq", 8}, {"ugt", 9}, {"uge", 10}, {"ult", 11}, {"ule", 12}, {"une", 13},
    {"uno", 14}, {"_true", 15})};
const struct EnumCase ordering_cases[] = {
    {"not_atomic", 0}, {"unordered", 1}, {"monotonic", 2}, {"acquire", 4}, {"release", 5},
    {"acq_rel", 6}, {"seq_cst", 7}, {0}};
const EnumDef atomic_ordering_enum = {.name = "ordering", .width = 64, .cases = ordering_cases};
static const EnumDef atomic_op_enum = {.name = "atomic-op", .width = 64, .cases = CASES(
    {"xchg", 0}, {"add", 1}, {"sub", 2}, {"_and", 3}, {"nand", 4}, {"_or", 5}, {"_xor", 6},
    {"max", 7}, {"min", 8}, {"umax", 9}, {"umin", 10}, {"fadd", 11}, {"fsub", 12}, {"fmax", 13},
    {"fmin", 14}, {"uinc_wrap", 15}, {"udec_wrap", 16})};
static const EnumDef flags_enum = {.name = "llvm-fastmath", .mnemonic = "llvm.fastmath",
    .is_bit_set = true, .cases = CASES(
    {"none", 0}, {"fast", 2 * FASTMATH_AFN - 1}, {"nnan", FASTMATH_NNAN}, {"ninf", FASTMATH_NINF},
    {"nsz", FASTMATH_NSZ}, {"arcp", FASTMATH_ARCP}, {"contract", FASTMATH_CONTRACT},
    {"afn", FASTMATH_AFN}, {"reassoc", FASTMATH_REASSOC})};

static const EnumDef *const enums[] = {&linkage_enum, &convention_enum, &tail_call_enum, &icmp_enum,
    &fcmp_enum, &atomic_ordering_enum, &atomic_op_enum, &flags_enum, NULL};

#define TYPE_TEST(name, ...) static bool name(const Type *t) { return is_llvm_value(t) && (__VA_ARGS__); }
TYPE_TEST(is_ints, is_integer(element_of(t)))
TYPE_TEST(is_floats, is_float(element_of(t)))
TYPE_TEST(is_pointers, is_pointer(element_of(t)))
TYPE_TEST(is_row, is_vector(t))
TYPE_TEST(is_int_row, is_vector(t) && is_integer(t->element))
TYPE_TEST(is_float_row, is_vector(t) && is_float(t->element) && !is_emulated_float(t->element))
TYPE_TEST(is_pointer_row, is_vector(t) && is_pointer(t->element))
TYPE_TEST(is_even_bytes, is_integer(element_of(t)) && element_of(t)->width % 16 == 0)

static const Rule rules[] = {
    {"value", "a type of the llvm dialect", .admits_type = is_llvm_value},
    {"pointer", "a pointer", .admits_type = is_pointer},
    {"aggregate", "a struct or an array", .admits_type = is_aggregate},
    {"ints", "a signless integer or a vector of them", .admits_type = is_ints},
    {"floats", "a float or a vector of them", .admits_type = is_floats},
    {"pointers", "a pointer or a vector of them", .admits_type = is_pointers},
    {"row", "a vector of rank 1", .admits_type = is_row},
    {"int-row", "a vector of integers", .admits_type = is_int_row},
    {"float-row", "a vector of f16, f32 or f64", .admits_type = is_float_row},
    {"pointer-row", "a vector of pointers", .admits_type = is_pointer_row},
    {"even-bytes", "integers of an even number of bytes", .admits_type = is_even_bytes},
    {0},
};

#define MEANS(...) .data = &(const Meaning){__VA_ARGS__}
#define PURE .traits = OP_NO_EFFECTS
#define FASTMATH "fastmathFlags: llvm-fastmath = none"
#define ALIGNED "alignment: i64?, volatile_: unit?, syncscope: string?"
#define SCOPE "(`syncscope` `(` $syncscope^ `)`)? "
#define VOLATILE "(`volatile` $volatile_^)? "
#define CALL_LIKE "`(` operands `)` attr-dict `:` functional-type(operands, results)"
#define PLAIN "operands attr-dict `:` functional-type(operands, results)"

#define BINARY(NAME, RULE, TWIN, ...) {.name = "llvm." NAME, __VA_ARGS__, \
    .operands = "lhs: " RULE ", rhs: same(lhs)", .results = "res: same(lhs)", MEANS(.twin = (TWIN)), \
    .syntax = "custom<Flags>() $lhs `,` $rhs custom<Flags>() attr-dict `:` type($lhs)"}
#define ON_INTS(NAME, TWIN, SUMMARY) BINARY(NAME, "ints", TWIN, PURE, .summary = SUMMARY)
#define DIVISION(NAME, TWIN, SUMMARY) \
    BINARY(NAME, "ints", TWIN, .traits = OP_NO_EFFECTS | OP_MAY_TRAP, .summary = SUMMARY)
#define ON_FLOATS(NAME, TWIN, SUMMARY) \
    BINARY(NAME, "floats", TWIN, PURE, .attributes = FASTMATH, .summary = SUMMARY)
#define CAST_ROW(NAME, FROM, TO, ...) {.name = "llvm." NAME, PURE, __VA_ARGS__, \
    .operands = "arg: " FROM, .results = "res: " TO, \
    .syntax = "custom<Flags>() $arg custom<Flags>() attr-dict `:` type($arg) `to` type($res)"}
#define CAST(NAME, FROM, TO, TWIN, SUMMARY) \
    CAST_ROW(NAME, FROM, TO, .verify = verify_llvm_cast, MEANS(.twin = (TWIN)), .summary = SUMMARY)
#define NULLARY(NAME, SUMMARY) {.name = "llvm.mlir." NAME, .summary = SUMMARY, PURE, \
    .results = "res: value", .syntax = "attr-dict `:` type($res)", .cost = COST_FREE}

#define ONE(RULE) .operands = "a: " RULE, .results = "res: same(a)"
#define TWO(RULE) .operands = "a: " RULE ", b: same(a)", .results = "res: same(a)"
#define THREE(RULE) .operands = "a: " RULE ", b: same(a), c: same(a)", .results = "res: same(a)"
#define NAMED_AFTER(NAME) .name = "llvm.intr." NAME, .summary = "LLVM's intrinsic " NAME "."
/* An intrinsic that has a twin. */
#define LIKE(NAME, TWIN, ...) {NAMED_AFTER(NAME), PURE, MEANS(.twin = (TWIN)), __VA_ARGS__}
#define MATH(NAME, ARITY, TWIN) LIKE(NAME, TWIN, ARITY("floats"), .attributes = FASTMATH, .syntax = CALL_LIKE)
/* One that is called as it stands. */
#define INTRINSIC(NAME, OVERLOADS, IMMEDIATES, ...) \
    {NAMED_AFTER(NAME), MEANS(0, "llvm." NAME, OVERLOADS, IMMEDIATES), __VA_ARGS__}
#define BITS(NAME, ...) INTRINSIC(NAME, "0", "", PURE, .syntax = CALL_LIKE, __VA_ARGS__)
#define OVERFLOW(NAME) INTRINSIC(NAME ".with.overflow", "0", "", PURE, \
    .operands = "a: ints, b: same(a)", .results = "res: aggregate", .verify = verify_llvm_overflow)
#define REDUCE(NAME, RULE, ...) INTRINSIC("vector.reduce." NAME, "0", "", PURE, \
    .operands = "in: " RULE, .results = "res: element-of(in)", __VA_ARGS__)
#define REDUCE_INTS(NAME) REDUCE(NAME, "int-row", .cost = COST_SIMPLE)
#define REDUCE_FLOATS(NAME) REDUCE(NAME, "float-row", .attributes = FASTMATH, .syntax = CALL_LIKE)
#define ACCUMULATE(NAME) INTRINSIC("vector.reduce." NAME, "1", "", PURE, .attributes = FASTMATH, \
    .operands = "start: element-of(in), in: float-row", .results = "res: element-of(in)")
#define COPY(NAME) INTRINSIC(NAME, "012", "isVolatile", .traits = OP_UNCHECKED, \
    .operands = "dst: pointer, src: pointer, len: i32|i64", .attributes = "isVolatile: bool", \
    .cost = COST_UNBOUNDED)
#define MASKED_READ(NAME, RULE) INTRINSIC("masked." NAME, "r0", "", .traits = OP_UNCHECKED, \
    .operands = "data: " RULE ", mask: bool-like-of(res), pass_thru: same(res)?", \
    .results = "res: row", .attributes = "alignment: i32, nontemporal: unit?", .syntax = PLAIN, \
    .verify = verify_llvm_lanes)
#define MASKED_WRITE(NAME, RULE) INTRINSIC("masked." NAME, "01", "", .traits = OP_UNCHECKED, \
    .operands = "value: row, data: " RULE ", mask: bool-like-of(value)", \
    .attributes = "alignment: i32", .verify = verify_llvm_lanes, .syntax = \
    "$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($data)")
#define HINT(NAME, ...) {NAMED_AFTER(NAME), MEANS(0), __VA_ARGS__}
#define LIFETIME(NAME) \
    HINT("lifetime." NAME, .operands = "ptr: pointer", .syntax = "$ptr attr-dict `:` type($ptr)")

static const OpDef ops[] = {
    [ROW(LLVM_ADDRESSOF)] = {
        .name = "llvm.mlir.addressof", .summary = "The address of a global or a function.", PURE,
        .results = "res: pointer", .attributes = "global_name: symbol",
        .syntax = "$global_name attr-dict `:` type($res)", .verify_symbol_use = verify_llvm_address,
    },
    [ROW(LLVM_ALLOCA)] = {
        .name = "llvm.alloca", .summary = "Takes memory until the function returns.",
        .traits = OP_TAKES_STACK, .operands = "arraySize: signless", .results = "res: pointer",
        .attributes = "alignment: i64?, elem_type: type",
        .parse = parse_llvm_alloca, .print = print_llvm_alloca, .verify = verify_llvm_alloca,
    },
    [ROW(LLVM_ATOMICRMW)] = {
        .name = "llvm.atomicrmw", .summary = "Updates memory atomically, and gives what it held.",
        .traits = OP_UNCHECKED, .operands = "ptr: pointer, val: value", .results = "res: same(val)",
        .attributes = "bin_op: atomic-op, ordering: ordering, " ALIGNED,
        .syntax = VOLATILE "$bin_op $ptr `,` $val " SCOPE "$ordering attr-dict `:` type($ptr) `,` type($val)",
        .verify = verify_llvm_atomicrmw,
    },
    [ROW(LLVM_BITCAST)] = CAST_ROW("bitcast", "value", "value", .verify = verify_llvm_bitcast,
        .summary = "The same bits as another type."),
    [ROW(LLVM_CALL)] = {
        .name = "llvm.call", .summary = "Calls a function by name or through a pointer.",
        .operands = "callee_operands: value..., op_bundle_operands: value...",
        .results = "result: value?",
        .attributes = "callee: symbol?, var_callee_type: type?, CConv: convention = ccc, "
                      "TailCallKind: tail-call = none, op_bundle_sizes: i32-array?, "
                      "arg_attrs: dictionary-list?, res_attrs: dictionary-list?, " FASTMATH,
        .parse = parse_llvm_call, .print = print_llvm_call, .verify = verify_llvm_call,
        .verify_symbol_use = verify_llvm_callee, .cost = COST_UNBOUNDED,
    },
    [ROW(LLVM_CMPXCHG)] = {
        .name = "llvm.cmpxchg", .summary = "Replaces a value atomically if it is the one expected.",
        .traits = OP_UNCHECKED, .operands = "ptr: pointer, cmp: signless|pointer, val: same(cmp)",
        .results = "res: aggregate",
        .attributes = "success_ordering: ordering, failure_ordering: ordering, weak: unit?, " ALIGNED,
        .syntax = "(`weak` $weak^)? " VOLATILE "$ptr `,` $cmp `,` $val " SCOPE
                  "$success_ordering $failure_ordering attr-dict `:` type($ptr) `,` type($cmp) "
                  "custom<WithFlag>(type($res), ref(type($cmp)))",
        .verify = verify_llvm_cmpxchg,
    },
    [ROW(LLVM_CONSTANT)] = {
        .name = "llvm.mlir.constant", .summary = "A constant.", PURE, .results = "res: value",
        .attributes = "value: any", .syntax = "`(` $value `)` attr-dict `:` type($res)",
        .verify = verify_llvm_constant, .cost = COST_FREE,
    },
    [ROW(LLVM_EXTRACTELEMENT)] = {
        .name = "llvm.extractelement", .summary = "Reads a lane.", PURE,
        .operands = "vector: row, position: signless", .results = "res: element-of(vector)",
        .syntax = "$vector `` `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
    },
    [ROW(LLVM_EXTRACTVALUE)] = {
        .name = "llvm.extractvalue", .summary = "Reads a member of a struct or an array.", PURE,
        .operands = "container: aggregate", .results = "res: value",
        .attributes = "position: i64-array",
        .syntax = "$container `` $position attr-dict `:` type($container) "
                  "custom<Member>(type($res), ref(type($container)), ref($position))",
        .verify = verify_llvm_member, .cost = COST_FREE,
    },
    [ROW(LLVM_FENCE)] = {
        .name = "llvm.fence", .summary = "Orders the accesses before and after it.",
        .attributes = "ordering: ordering, syncscope: string?",
        .syntax = SCOPE "$ordering attr-dict", .verify = verify_llvm_fence,
    },
    [ROW(LLVM_FREEZE)] = {
        .name = "llvm.freeze", .summary = "Its operand, or any one value if that is poison.", PURE,
        ONE("value"), .syntax = "$a attr-dict `:` type($a)",
    },
    [ROW(LLVM_FUNC)] = {
        .name = "llvm.func", .summary = "Defines a function, or declares one of C's.",
        .traits = OP_FUNCTION | OP_SYMBOL | OP_ISOLATED | OP_STACK_SCOPE,
        .attributes = "sym_name: symbol-name, sym_visibility: string?, function_type: type, "
                      "linkage: linkage = external, CConv: convention = ccc, no_inline: unit?, "
                      "arg_attrs: dictionary-list?, res_attrs: dictionary-list?, "
                      "visibility_: i64 = 0, unnamed_addr: i64?",
        .regions = "body", .parse = parse_llvm_function, .print = print_llvm_function,
        .verify = verify_llvm_function,
    },
    [ROW(LLVM_GETELEMENTPTR)] = {
        .name = "llvm.getelementptr", .summary = "The address of an element or a member.", PURE,
        .operands = "base: pointers, dynamicIndices: ints...", .results = "res: pointers",
        .attributes = "rawConstantIndices: i32-array, elem_type: type, noWrapFlags: i32 = 0",
        .syntax = "custom<Flags>($noWrapFlags) $base `` custom<Indices>($dynamicIndices, $rawConstantIndices) "
                  "attr-dict `:` functional-type(operands, results) `,` $elem_type",
        .verify = verify_llvm_getelementptr,
    },
    [ROW(LLVM_GLOBAL)] = {
        .name = "llvm.mlir.global", .summary = "Defines memory that lives as long as the module.",
        .traits = OP_SYMBOL | OP_ISOLATED | OP_SINGLE_BLOCK,
        .attributes = "sym_name: symbol-name, global_type: type, linkage: linkage, constant: unit?, "
                      "value: any?, alignment: i64?, addr_space: i32 = 0, visibility_: i64 = 0, "
                      "unnamed_addr: i64?",
        .regions = "initializer", .parse = parse_llvm_global, .print = print_llvm_global,
        .verify = verify_llvm_global,
    },
    [ROW(LLVM_ICMP)] = {
        .name = "llvm.icmp", .summary = "Compares integers or pointers.", PURE,
        .operands = "lhs: ints|pointers, rhs: same(lhs)", .results = "res: bool-like-of(lhs)",
        .attributes = "predicate: icmp", MEANS(.twin = ARITH_CMPI),
        .syntax = "custom<IntPredicate>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)",
    },
    [ROW(LLVM_INSERTELEMENT)] = {
        .name = "llvm.insertelement", .summary = "Replaces a lane.", PURE,
        .operands = "vector: row, value: element-of(vector), position: signless",
        .results = "res: same(vector)",
        .syntax = "$value `,` $vector `` `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
    },
    [ROW(LLVM_INSERTVALUE)] = {
        .name = "llvm.insertvalue", .summary = "Replaces a member of a struct or an array.", PURE,
        .operands = "container: aggregate, value: value", .results = "res: same(container)",
        .attributes = "position: i64-array",
        .syntax = "$value `,` $container `` $position attr-dict `:` type($container) "
                  "custom<Member>(type($value), ref(type($container)), ref($position))",
        .verify = verify_llvm_member, .cost = COST_FREE,
    },
    [ROW(LLVM_INTTOPTR)] = CAST_ROW("inttoptr", "ints", "pointers", .verify = verify_llvm_cast,
        .summary = "The pointer with an address."),
    [ROW(LLVM_LOAD)] = {
        .name = "llvm.load", .summary = "Reads through a pointer, unchecked.",
        .traits = OP_UNCHECKED, .operands = "addr: pointer", .results = "res: value",
        .attributes = "ordering: ordering = not_atomic, invariant: unit?, " ALIGNED,
        .syntax = VOLATILE "$addr (`atomic` " SCOPE "$ordering^)? (`invariant` $invariant^)? "
                  "attr-dict `:` type($addr) `->` type($res)",
        .verify = verify_llvm_access,
    },
    [ROW(LLVM_POISON)] = NULLARY("poison", "Any value. kiln gives zeros."),
    [ROW(LLVM_PTRTOINT)] = CAST_ROW("ptrtoint", "pointers", "ints", .verify = verify_llvm_cast,
        .summary = "The address of a pointer."),
    [ROW(LLVM_RETURN)] = {
        .name = "llvm.return", .summary = "Leaves a function, or gives a global's first value.",
        .traits = OP_NO_EFFECTS | OP_TERMINATOR, .operands = "arg: value?",
        .parents = "llvm.func|llvm.mlir.global|func.func",
        .syntax = "attr-dict ($arg^ `:` type($arg))?", .verify = verify_llvm_return,
    },
    [ROW(LLVM_SHUFFLEVECTOR)] = {
        .name = "llvm.shufflevector", .summary = "Picks lanes from two vectors.", PURE,
        .operands = "v1: row, v2: same(v1)", .results = "res: row", .attributes = "mask: i32-array",
        .syntax = "$v1 `,` $v2 $mask attr-dict `:` type($v1) "
                  "custom<Shuffled>(type($res), ref(type($v1)), ref($mask))",
        .verify = verify_llvm_shuffle,
    },
    [ROW(LLVM_STACKRESTORE)] = {NAMED_AFTER("stackrestore"), .traits = OP_UNCHECKED,
        .operands = "ptr: pointer", .syntax = "$ptr attr-dict `:` type($ptr)"},
    [ROW(LLVM_STACKSAVE)] = {NAMED_AFTER("stacksave"), .results = "res: pointer",
        .syntax = "attr-dict `:` type($res)"},
    [ROW(LLVM_STORE)] = {
        .name = "llvm.store", .summary = "Writes through a pointer, unchecked.",
        .traits = OP_UNCHECKED, .operands = "value: value, addr: pointer",
        .attributes = "ordering: ordering = not_atomic, " ALIGNED,
        .syntax = VOLATILE "$value `,` $addr (`atomic` " SCOPE "$ordering^)? "
                  "attr-dict `:` type($value) `,` type($addr)",
        .verify = verify_llvm_access,
    },
    [ROW(LLVM_UNDEF)] = NULLARY("undef", "Any value. kiln gives zeros."),
    [ROW(LLVM_ZERO)] = NULLARY("zero", "Zeros, or the null pointer."),

    {
        .name = "llvm.br", .summary = "Jumps to a block.", .traits = OP_NO_EFFECTS | OP_TERMINATOR,
        .operands = "passed: value...", .successors = "dest", MEANS(.twin = CF_BR),
        .syntax = "$dest (`(` $passed^ `:` type($passed) `)`)? attr-dict",
        .successor_operands = passed_by_br,
    },
    {
        .name = "llvm.cond_br", .summary = "Jumps to one of two blocks.",
        .traits = OP_NO_EFFECTS | OP_TERMINATOR, MEANS(.twin = CF_COND_BR),
        .operands = "condition: i1, if_true: value..., if_false: value...",
        .attributes = "branch_weights: i32-array?", .successors = "trueDest, falseDest",
        .syntax = "$condition (`weights` `(` $branch_weights^ `)`)? `,` "
                  "$trueDest (`(` $if_true^ `:` type($if_true) `)`)? `,` "
                  "$falseDest (`(` $if_false^ `:` type($if_false) `)`)? attr-dict",
        .verify = verify_cond_br, .successor_operands = passed_by_cond_br,
    },
    {
        .name = "llvm.switch", .summary = "Jumps to the block whose case equals an integer.",
        .traits = OP_NO_EFFECTS | OP_TERMINATOR, MEANS(.twin = CF_SWITCH),
        .operands = "value: signless, defaultOperands: value..., caseOperands: value...",
        .attributes = "case_values: int-elements?, case_operand_segments: i32-array",
        .successors = "defaultDestination, caseDestinations...", .parse = parse_llvm_switch,
        .print = print_llvm_switch, .verify = verify_switch, .successor_operands = passed_by_switch,
    },
    {
        .name = "llvm.unreachable", .summary = "Traps.", .traits = OP_TERMINATOR | OP_MAY_TRAP,
        .syntax = "attr-dict", MEANS(.twin = UB_UNREACHABLE),
    },
    {
        .name = "llvm.select", .summary = "One of two values.", PURE, MEANS(.twin = ARITH_SELECT),
        .operands = "condition: i1|mask, a: value, b: same(a)", .results = "res: same(a)",
        .attributes = FASTMATH, .verify = verify_llvm_lanes,
        .syntax = "$condition `,` $a `,` $b attr-dict `:` type($condition) `,` type($a)",
    },
    {
        .name = "llvm.fcmp", .summary = "Compares floats.", PURE, MEANS(.twin = ARITH_CMPF),
        .operands = "lhs: floats, rhs: same(lhs)", .results = "res: bool-like-of(lhs)",
        .attributes = "predicate: fcmp, " FASTMATH,
        .syntax = "custom<FloatPredicate>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)",
    },
    {
        .name = "llvm.fneg", .summary = "Negates floats.", PURE, MEANS(.twin = ARITH_NEGF),
        ONE("floats"), .attributes = FASTMATH, .syntax = "$a attr-dict `:` type($a)",
    },

    ON_INTS("add", ARITH_ADDI, "Adds integers."),
    ON_INTS("sub", ARITH_SUBI, "Subtracts integers."),
    ON_INTS("mul", ARITH_MULI, "Multiplies integers."),
    ON_INTS("and", ARITH_ANDI, "The bits that both have."),
    ON_INTS("or", ARITH_ORI, "The bits that either has."),
    ON_INTS("xor", ARITH_XORI, "The bits that differ."),
    ON_INTS("shl", ARITH_SHLI, "Shifts left."),
    ON_INTS("lshr", ARITH_SHRUI, "Shifts right, filling with zeros."),
    ON_INTS("ashr", ARITH_SHRSI, "Shifts right, keeping the sign."),
    DIVISION("sdiv", ARITH_DIVSI, "Divides signed integers."),
    DIVISION("udiv", ARITH_DIVUI, "Divides unsigned integers."),
    DIVISION("srem", ARITH_REMSI, "The remainder of signed integers."),
    DIVISION("urem", ARITH_REMUI, "The remainder of unsigned integers."),
    ON_FLOATS("fadd", ARITH_ADDF, "Adds floats."),
    ON_FLOATS("fsub", ARITH_SUBF, "Subtracts floats."),
    ON_FLOATS("fmul", ARITH_MULF, "Multiplies floats."),
    ON_FLOATS("fdiv", ARITH_DIVF, "Divides floats."),
    ON_FLOATS("frem", ARITH_REMF, "The remainder of floats."),

    CAST("trunc", "ints", "ints", ARITH_TRUNCI, "Narrows integers."),
    CAST("sext", "ints", "ints", ARITH_EXTSI, "Widens signed integers."),
    CAST("zext", "ints", "ints", ARITH_EXTUI, "Widens unsigned integers."),
    CAST("fptrunc", "floats", "floats", ARITH_TRUNCF, "Narrows floats."),
    CAST("fpext", "floats", "floats", ARITH_EXTF, "Widens floats."),
    CAST("sitofp", "ints", "floats", ARITH_SITOFP, "Signed integers as floats."),
    CAST("uitofp", "ints", "floats", ARITH_UITOFP, "Unsigned integers as floats."),
    CAST("fptosi", "floats", "ints", ARITH_FPTOSI, "Floats as signed integers."),
    CAST("fptoui", "floats", "ints", ARITH_FPTOUI, "Floats as unsigned integers."),
    CAST("addrspacecast", "pointers", "pointers", LLVM_BITCAST, "The same address in another space."),

    MATH("acos", ONE, MATH_ACOS), MATH("asin", ONE, MATH_ASIN), MATH("atan", ONE, MATH_ATAN),
    MATH("atan2", TWO, MATH_ATAN2), MATH("ceil", ONE, MATH_CEIL), MATH("cos", ONE, MATH_COS),
    MATH("copysign", TWO, MATH_COPYSIGN), MATH("cosh", ONE, MATH_COSH), MATH("exp", ONE, MATH_EXP),
    MATH("exp2", ONE, MATH_EXP2), MATH("fabs", ONE, MATH_ABSF), MATH("floor", ONE, MATH_FLOOR),
    MATH("fma", THREE, MATH_FMA), MATH("fmuladd", THREE, MATH_FMA), MATH("log", ONE, MATH_LOG),
    MATH("log10", ONE, MATH_LOG10), MATH("log2", ONE, MATH_LOG2), MATH("pow", TWO, MATH_POWF),
    MATH("maximum", TWO, ARITH_MAXIMUMF), MATH("maxnum", TWO, ARITH_MAXNUMF),
    MATH("minimum", TWO, ARITH_MINIMUMF), MATH("minnum", TWO, ARITH_MINNUMF),
    MATH("nearbyint", ONE, MATH_ROUNDEVEN), MATH("rint", ONE, MATH_ROUNDEVEN),
    MATH("round", ONE, MATH_ROUND), MATH("roundeven", ONE, MATH_ROUNDEVEN),
    MATH("sin", ONE, MATH_SIN), MATH("sinh", ONE, MATH_SINH), MATH("sqrt", ONE, MATH_SQRT),
    MATH("tan", ONE, MATH_TAN), MATH("tanh", ONE, MATH_TANH), MATH("trunc", ONE, MATH_TRUNC),
    LIKE("smax", ARITH_MAXSI, TWO("ints"), .syntax = CALL_LIKE),
    LIKE("smin", ARITH_MINSI, TWO("ints"), .syntax = CALL_LIKE),
    LIKE("umax", ARITH_MAXUI, TWO("ints"), .syntax = CALL_LIKE),
    LIKE("umin", ARITH_MINUI, TWO("ints"), .syntax = CALL_LIKE),
    LIKE("ctpop", MATH_CTPOP, ONE("ints"), .syntax = CALL_LIKE),
    LIKE("abs", MATH_ABSI, ONE("ints"), .attributes = "is_int_min_poison: bool"),
    LIKE("ctlz", MATH_CTLZ, ONE("ints"), .attributes = "is_zero_poison: bool"),
    LIKE("cttz", MATH_CTTZ, ONE("ints"), .attributes = "is_zero_poison: bool"),

    INTRINSIC("powi", "01", "", PURE, .operands = "val: f16|f32|f64|float-row, power: i32",
              .results = "res: same(val)", .attributes = FASTMATH, .syntax = CALL_LIKE),
    INTRINSIC("is.fpclass", "0", "bit", PURE, .operands = "in: f16|f32|f64|float-row",
              .results = "res: bool-like-of(in)", .attributes = "bit: i32"),
    BITS("bitreverse", ONE("ints")), BITS("bswap", ONE("even-bytes")),
    BITS("fshl", THREE("ints")), BITS("fshr", THREE("ints")),
    BITS("sadd.sat", TWO("ints")), BITS("uadd.sat", TWO("ints")),
    BITS("ssub.sat", TWO("ints")), BITS("usub.sat", TWO("ints")),
    OVERFLOW("sadd"), OVERFLOW("uadd"), OVERFLOW("ssub"), OVERFLOW("usub"), OVERFLOW("smul"),
    OVERFLOW("umul"),
    REDUCE_INTS("add"), REDUCE_INTS("mul"), REDUCE_INTS("and"), REDUCE_INTS("or"), REDUCE_INTS("xor"),
    REDUCE_INTS("smax"), REDUCE_INTS("smin"), REDUCE_INTS("umax"), REDUCE_INTS("umin"),
    REDUCE_FLOATS("fmax"), REDUCE_FLOATS("fmin"), REDUCE_FLOATS("fmaximum"), REDUCE_FLOATS("fminimum"),
    ACCUMULATE("fadd"), ACCUMULATE("fmul"),

    COPY("memcpy"), COPY("memmove"),
    INTRINSIC("memset", "02", "isVolatile", .traits = OP_UNCHECKED, .cost = COST_UNBOUNDED,
              .operands = "dst: pointer, val: i8, len: i32|i64", .attributes = "isVolatile: bool"),
    INTRINSIC("prefetch", "0", "rw hint cache", .operands = "addr: pointer",
              .attributes = "rw: i32, hint: i32, cache: i32"),
    MASKED_READ("load", "pointer"), MASKED_READ("gather", "pointer-row"),
    MASKED_WRITE("store", "pointer"), MASKED_WRITE("scatter", "pointer-row"),
    INTRINSIC("masked.expandload", "r", "", .traits = OP_UNCHECKED, .results = "res: row",
              .operands = "ptr: pointer, mask: bool-like-of(res), passthru: same(res)"),
    INTRINSIC("masked.compressstore", "0", "", .traits = OP_UNCHECKED,
              .operands = "value: row, ptr: pointer, mask: bool-like-of(value)"),

    HINT("assume", .operands = "cond: i1, bundles: value...", .parse = parse_llvm_assume,
         .print = print_llvm_assume,
         .attributes = "op_bundle_sizes: i32-array?, op_bundle_tags: list?"),
    HINT("expect", PURE, TWO("signless"), .syntax = "$a `,` $b attr-dict `:` type($a)"),
    LIFETIME("start"), LIFETIME("end"),
    {NAMED_AFTER("trap"), .syntax = "attr-dict", MEANS(.twin = CF_ASSERT)},
};
/* clang-format on */

const Dialect llvm_dialect = {
    .name = "llvm",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .enums = enums,
    .rules = rules,
    .directives = llvm_directives,
    .parse_type = parse_llvm_type,
    .refuse_unsupported = refuse_llvm_op,
};
