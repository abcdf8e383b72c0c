// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'builtin.module' needs one block, with no arguments
module {
^entry(%x: i32):
}

// -----

// CHECK: error: 'builtin.module' attribute 'flag' needs a dialect's prefix
module attributes {flag} {}

// -----

// CHECK: error: 'builtin.unrealized_conversion_cast' needs at least one result
"builtin.unrealized_conversion_cast"() : () -> ()
