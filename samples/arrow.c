/* A query that is compiled at run time, and reads its tables through Arrow's C data interface:
 *
 *     SELECT region, SUM(amount) FROM orders JOIN customers ON orders.customer = customers.id
 *     WHERE amount > 20 GROUP BY region
 *
 * The kernel follows each ArrowArray to its buffers, and makes a memref of each. From there on its
 * accesses are checked, so a region that is out of range is an error and not a stray write.
 *
 *     cc arrow.c $(pkg-config --cflags --libs kiln) -o arrow && ./arrow '>' 20 */
#include "check.h"

#include <inttypes.h>

/* As Arrow's specification lays it out. A table is an array whose children are its columns. */
struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers; /* the validity bits, or NULL; then the values */
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

enum { CUSTOMER, AMOUNT }; /* the columns of orders */
enum { ID, REGION };       /* and of customers */
enum { REGIONS = 3 };

static const char prelude[] =
    "!array = !llvm.struct<(i64, i64, i64, i64, i64, ptr, ptr, ptr, ptr, ptr)>\n"
    "!raw = !ptr.ptr<#ptr.generic_space>\n"
    "!values = memref<?xi64, strided<[1], offset: ?>, #ptr.generic_space>\n"
    "func.func private @child(%table: !llvm.ptr, %n: i32) -> !llvm.ptr {\n"
    "  %field = llvm.getelementptr %table[0, 6] : (!llvm.ptr) -> !llvm.ptr, !array\n"
    "  %children = llvm.load %field : !llvm.ptr -> !llvm.ptr\n"
    "  %at = llvm.getelementptr %children[%n] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr\n"
    "  %child = llvm.load %at : !llvm.ptr -> !llvm.ptr\n"
    "  return %child : !llvm.ptr\n"
    "}\n"
    "func.func private @values(%column: !llvm.ptr) -> !values {\n"
    "  %array = llvm.load %column : !llvm.ptr -> !array\n"
    "  %length = llvm.extractvalue %array[0] : !array\n"
    "  %offset = llvm.extractvalue %array[2] : !array\n"
    "  %buffers = llvm.extractvalue %array[5] : !array\n"
    "  %second = llvm.getelementptr %buffers[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr\n"
    "  %data = llvm.load %second : !llvm.ptr -> !raw\n"
    "  %start = ptr.from_ptr %data : !raw -> memref<i64, #ptr.generic_space>\n"
    "  %n = arith.index_cast %length : i64 to index\n"
    "  %first = arith.index_cast %offset : i64 to index\n"
    "  %all = memref.reinterpret_cast %start to offset: [%first], sizes: [%n], strides: [1]\n"
    "    : memref<i64, #ptr.generic_space> to !values\n"
    "  return %all : !values\n"
    "}\n"
    "func.func private @is_valid(%column: !llvm.ptr, %row: index) -> i1 {\n"
    "  %array = llvm.load %column : !llvm.ptr -> !array\n"
    "  %buffers = llvm.extractvalue %array[5] : !array\n"
    "  %bits = llvm.load %buffers : !llvm.ptr -> !llvm.ptr\n"
    "  %null = llvm.mlir.zero : !llvm.ptr\n"
    "  %has_none = llvm.icmp \"eq\" %bits, %null : !llvm.ptr\n"
    "  %is_valid = scf.if %has_none -> i1 {\n"
    "    scf.yield %has_none : i1\n"
    "  } else {\n"
    "    %offset = llvm.extractvalue %array[2] : !array\n"
    "    %i = arith.index_cast %row : index to i64\n"
    "    %bit = arith.addi %offset, %i : i64\n"
    "    %eight = arith.constant 8 : i64\n"
    "    %n = arith.divui %bit, %eight : i64\n"
    "    %shift = arith.remui %bit, %eight : i64\n"
    "    %at = llvm.getelementptr %bits[%n] : (!llvm.ptr, i64) -> !llvm.ptr, i8\n"
    "    %byte = llvm.load %at : !llvm.ptr -> i8\n"
    "    %wide = arith.extui %byte : i8 to i64\n"
    "    %moved = arith.shrui %wide, %shift : i64\n"
    "    %lowest = arith.trunci %moved : i64 to i1\n"
    "    scf.yield %lowest : i1\n"
    "  }\n"
    "  return %is_valid : i1\n"
    "}\n"
    /* The slot of a hash table that holds the row with `key`, or else the empty one, which is -1.
     */
    "func.func private @probe(%slots: memref<?xindex>, %keys: !values, %key: i64) -> index {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %size = memref.dim %slots, %c0 : memref<?xindex>\n"
    "  %hash = arith.index_cast %key : i64 to index\n"
    "  %found = scf.while (%next = %hash) : (index) -> index {\n"
    "    %slot = arith.remui %next, %size : index\n"
    "    %row = memref.load %slots[%slot] : memref<?xindex>\n"
    "    %is_taken = arith.cmpi sge, %row, %c0 : index\n"
    "    %is_other = scf.if %is_taken -> i1 {\n"
    "      %held = memref.load %keys[%row] : !values\n"
    "      %differs = arith.cmpi ne, %held, %key : i64\n"
    "      scf.yield %differs : i1\n"
    "    } else {\n"
    "      scf.yield %is_taken : i1\n"
    "    }\n"
    "    scf.condition(%is_other) %slot : index\n"
    "  } do {\n"
    "  ^bb0(%slot: index):\n"
    "    %next = arith.addi %slot, %c1 : index\n"
    "    scf.yield %next : index\n"
    "  }\n"
    "  return %found : index\n"
    "}\n";

static const char build_side[] =
    "  %c0 = arith.constant 0 : index\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %empty = arith.constant -1 : index\n"
    "  %count = memref.dim %id, %c0 : !values\n"
    "  %twice = arith.addi %count, %count : index\n"
    "  %size = arith.addi %twice, %c1 : index\n"
    "  %slots = memref.alloc(%size) : memref<?xindex>\n"
    "  linalg.fill ins(%empty : index) outs(%slots : memref<?xindex>)\n"
    "  scf.for %row = %c0 to %count step %c1 {\n"
    "    %key = memref.load %id[%row] : !values\n"
    "    %slot = func.call @probe(%slots, %id, %key) : (memref<?xindex>, !values, i64) -> index\n"
    "    memref.store %row, %slots[%slot] : memref<?xindex>\n"
    "  }\n"
    "  %rows = memref.dim %amount, %c0 : !values\n"
    "  scf.for %row = %c0 to %rows step %c1 {\n"
    "    %value = memref.load %amount[%row] : !values\n"
    "    %is_valid = func.call @is_valid(%amount_column, %row) : (!llvm.ptr, index) -> i1\n";

static const char probe_side[] =
    "    %is_wanted = arith.andi %is_valid, %passes : i1\n"
    "    scf.if %is_wanted {\n"
    "      %key = memref.load %customer[%row] : !values\n"
    "      %slot = func.call @probe(%slots, %id, %key) : (memref<?xindex>, !values, i64) -> index\n"
    "      %match = memref.load %slots[%slot] : memref<?xindex>\n"
    "      %joins = arith.cmpi sge, %match, %c0 : index\n"
    "      scf.if %joins {\n"
    "        %name = memref.load %region[%match] : !values\n"
    "        %group = arith.index_cast %name : i64 to index\n"
    "        %wide = arith.extsi %value : i64 to i128\n"
    "        %sum = memref.load %sums[%group] : memref<?xi128>\n"
    "        %more = arith.addi %sum, %wide : i128\n"
    "        memref.store %more, %sums[%group] : memref<?xi128>\n"
    "      }\n"
    "    }\n"
    "  }\n"
    "  return\n"
    "}\n";

static void write_column(FILE *out, const char *name, const char *table, int position) {
    fprintf(out, "  %%%s_at = arith.constant %d : i32\n", name, position);
    fprintf(out, "  %%%s_column = call @child(%%%s, %%%s_at) : (!llvm.ptr, i32) -> !llvm.ptr\n",
            name, table, name);
    fprintf(out, "  %%%s = call @values(%%%s_column) : (!llvm.ptr) -> !values\n", name, name);
}

static void write_query(FILE *out, const char *predicate, int64_t bound) {
    fputs(prelude, out);
    fputs("func.func @query(%orders: !llvm.ptr, %customers: !llvm.ptr, %sums: memref<?xi128>) {\n",
          out);
    write_column(out, "customer", "orders", CUSTOMER);
    write_column(out, "amount", "orders", AMOUNT);
    write_column(out, "id", "customers", ID);
    write_column(out, "region", "customers", REGION);
    fputs(build_side, out);
    fprintf(out, "    %%bound = arith.constant %" PRId64 " : i64\n", bound);
    fprintf(out, "    %%passes = arith.cmpi %s, %%value, %%bound : i64\n", predicate);
    fputs(probe_side, out);
}

static kiln_function *compile_query(kiln_engine *engine, const char *comparison, int64_t bound) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        exit(1);
    write_query(out, *comparison == '<' ? "slt" : *comparison == '=' ? "eq" : "sgt", bound);
    fclose(out);
    kiln_module *module;
    kiln_function *query;
    check(kiln_load(engine, "query", text, length, NULL, &module));
    free(text);
    check(kiln_lookup(module, "query", &query));
    return query;
}

#define COLUMN(validity, values)                                                                   \
    &(struct ArrowArray){                                                                          \
        .length = sizeof(values) / sizeof(int64_t),                                                \
        .null_count = -1,                                                                          \
        .n_buffers = 2,                                                                            \
        .buffers = (const void *[]){validity, values},                                             \
    }

int main(int argc, char **argv) {
    const int64_t customer[] = {7, 12, 7, 99, 30, 12, 5}, amount[] = {25, 10, 40, 70, 35, 90, 50};
    const uint8_t has_amount[] = {0x5f}; /* the sixth is null */
    const int64_t id[] = {5, 7, 12, 30}, region[] = {2, 0, 1, 2};
    struct ArrowArray *order_columns[] = {COLUMN(NULL, customer), COLUMN(has_amount, amount)};
    struct ArrowArray *customer_columns[] = {COLUMN(NULL, id), COLUMN(NULL, region)};
    struct ArrowArray orders = {.length = 7, .n_children = 2, .children = order_columns};
    struct ArrowArray customers = {.length = 4, .n_children = 2, .children = customer_columns};

    kiln_engine *engine;
    check(kiln_engine_create(NULL, &engine));
    kiln_function *query = argc > 2 ? compile_query(engine, argv[1], strtoll(argv[2], NULL, 10))
                                    : compile_query(engine, ">", 20);
    __int128 sums[REGIONS] = {0};
    kiln_value args[] = {kiln_pointer(&orders), kiln_pointer(&customers),
                         kiln_array(KILN_I128, sums, 1, (int64_t[]){REGIONS})};
    check(kiln_call(query, args, 3, NULL, 0));
    for (int i = 0; i < REGIONS; i++)
        printf("region %d: %" PRId64 "\n", i, (int64_t)sums[i]);
    kiln_engine_destroy(engine);
    return 0;
}
