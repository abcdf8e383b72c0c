// Counts the strings of a column that equal a word. A comparison ends at the first difference.
func.func @kernel(%offsets: memref<?xi32>, %bytes: memref<?xi8>, %word: memref<?xi8>,
                  %length: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %size = memref.dim %offsets, %c0 : memref<?xi32>
  %n = arith.subi %size, %c1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%count = %c0) -> index {
    %i1 = arith.addi %i, %c1 : index
    %first32 = memref.load %offsets[%i] : memref<?xi32>
    %end32 = memref.load %offsets[%i1] : memref<?xi32>
    %first = arith.index_cast %first32 : i32 to index
    %end = arith.index_cast %end32 : i32 to index
    %own = arith.subi %end, %first : index
    %is_as_long = arith.cmpi eq, %own, %length : index
    %is_equal = scf.if %is_as_long -> i1 {
      %agreed = scf.while (%j = %c0) : (index) -> index {
        %has_more = arith.cmpi slt, %j, %length : index
        %goes_on = scf.if %has_more -> i1 {
          %at = arith.addi %first, %j : index
          %x = memref.load %bytes[%at] : memref<?xi8>
          %y = memref.load %word[%j] : memref<?xi8>
          %agree = arith.cmpi eq, %x, %y : i8
          scf.yield %agree : i1
        } else {
          scf.yield %false : i1
        }
        scf.condition(%goes_on) %j : index
      } do {
      ^bb0(%j: index):
        %j1 = arith.addi %j, %c1 : index
        scf.yield %j1 : index
      }
      %is_whole = arith.cmpi eq, %agreed, %length : index
      scf.yield %is_whole : i1
    } else {
      scf.yield %false : i1
    }
    %gain = arith.index_castui %is_equal : i1 to index
    %next = arith.addi %count, %gain : index
    scf.yield %next : index
  }
  return %total : index
}
