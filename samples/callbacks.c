/* A kernel that calls its host: a plain C function, and a callback that has state and can fail. */
#include "check.h"

#include <string.h>

static const char text[] = "func.func private @with_tax(f64) -> f64\n"
                           "func.func private @price_of(i32) -> f64\n"
                           "func.func @bill(%items: memref<?xi32>) -> f64 {\n"
                           "  %c0 = arith.constant 0 : index\n"
                           "  %count = memref.dim %items, %c0 : memref<?xi32>\n"
                           "  %zero = arith.constant 0.0 : f64\n"
                           "  %net = affine.for %i = 0 to %count iter_args(%sum = %zero) -> f64 {\n"
                           "    %item = affine.load %items[%i] : memref<?xi32>\n"
                           "    %price = func.call @price_of(%item) : (i32) -> f64\n"
                           "    %more = arith.addf %sum, %price : f64\n"
                           "    affine.yield %more : f64\n"
                           "  }\n"
                           "  %total = call @with_tax(%net) : (f64) -> f64\n"
                           "  return %total : f64\n"
                           "}\n";

typedef struct Catalogue {
    int32_t count;
    double prices[3];
} Catalogue;

static double with_tax(double net) { return net * 1.25; }

/* Its signature was checked at load, so the counts and types are known. */
static kiln_error *price_of(void *user, kiln_context *context, const kiln_value *arguments,
                            size_t argument_count, kiln_value *results, size_t result_count) {
    (void)context, (void)argument_count, (void)result_count;
    const Catalogue *catalogue = user;
    int32_t item = arguments[0].scalar.i32;
    if (item < 0 || item >= catalogue->count)
        return kiln_error_create("no such item");
    results[0] = kiln_f64(catalogue->prices[item]);
    return NULL;
}

static void print_bill(kiln_function *bill, const int32_t *items, int64_t count) {
    kiln_value argument = kiln_const_array(KILN_I32, items, 1, &count), total = {0};
    kiln_error *error = kiln_call(bill, &argument, 1, &total, 1);
    if (error)
        fputs(kiln_error_report(error), stdout);
    else
        printf("total: %.2f\n", total.scalar.f64);
    kiln_error_free(error);
}

int main(void) {
    Catalogue catalogue = {3, {2, 3.5, 10}};
    kiln_engine *engine;
    kiln_module *module;
    kiln_function *bill;
    check(kiln_engine_create(NULL, &engine));
    check(kiln_define_function(engine, "with_tax", "(f64) -> f64", (kiln_c_function)with_tax));
    check(kiln_define_callback(engine, "price_of", "(i32) -> f64", price_of, &catalogue));
    check(kiln_load(engine, "shop", text, strlen(text), NULL, &module));
    check(kiln_lookup(module, "bill", &bill));

    print_bill(bill, (int32_t[]){0, 2, 2}, 3);
    print_bill(bill, (int32_t[]){0, 7}, 2);
    print_bill(bill, (int32_t[]){1, 1}, 2);
    kiln_engine_destroy(engine);
    return 0;
}
