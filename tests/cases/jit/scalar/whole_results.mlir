// Where a function's value is a float, as the logarithm of 1000 is, programs count on getting it.
// RUN: kiln run %O %s | FileCheck %s

!few = vector<4xf32>
!many = vector<37xf64>

func.func private @check(%tens: !few, %powers: !few, %zeros: !few) attributes {no_inline} {
  %ten = arith.constant dense<10.0> : !few
  %three = arith.constant dense<3.0> : !few
  %one = arith.constant dense<1.0> : !few
  %log = math.log10 %tens : !few
  %log_ok = arith.cmpf oeq, %log, %powers : !few
  vector.print %log_ok : vector<4xi1> // CHECK: ( 1, 1, 1, 1 )
  %pow = math.powf %ten, %powers : !few
  %pow_ok = arith.cmpf oeq, %pow, %tens : !few
  vector.print %pow_ok : vector<4xi1> // CHECK-NEXT: ( 1, 1, 1, 1 )
  %cubes = math.powf %powers, %three : !few
  %root = math.cbrt %cubes : !few
  %root_ok = arith.cmpf oeq, %root, %powers : !few
  vector.print %root_ok : vector<4xi1> // CHECK-NEXT: ( 1, 1, 1, 1 )
  %exp = math.exp %zeros : !few
  %cos = math.cos %zeros : !few
  %erf = math.erf %tens : !few
  %tanh = math.tanh %tens : !few
  %0 = arith.mulf %exp, %cos : !few
  %1 = arith.mulf %erf, %tanh : !few
  %2 = arith.mulf %0, %1 : !few
  %ones_ok = arith.cmpf oeq, %2, %one : !few
  vector.print %ones_ok : vector<4xi1> // CHECK-NEXT: ( 1, 1, 1, 1 )
  return
}

// Longer than any register, and no multiple of one.
func.func private @check_long(%base: f64) attributes {no_inline} {
  %steps = vector.step : vector<37xindex>
  %n = arith.index_cast %steps : vector<37xindex> to vector<37xi64>
  %exponents = arith.sitofp %n : vector<37xi64> to !many
  %bases = vector.broadcast %base : f64 to !many
  %whole_bases = arith.fptosi %bases : !many to vector<37xi64>
  %whole = math.ipowi %whole_bases, %n : vector<37xi64>
  %wanted = arith.sitofp %whole : vector<37xi64> to !many
  %powers = math.powf %bases, %exponents : !many
  %equal = arith.cmpf oeq, %powers, %wanted : !many
  %exact = vector.extract_strided_slice %equal {offsets = [0], sizes = [34], strides = [1]}
      : vector<37xi1> to vector<34xi1>
  %all = vector.reduction <and>, %exact : vector<34xi1> into i1
  vector.print %all : i1 // CHECK-NEXT: 1
  return
}

func.func @main() {
  %tens = arith.constant dense<[10.0, 1000.0, 1.0e5, 1.0e7]> : !few
  %powers = arith.constant dense<[1.0, 3.0, 5.0, 7.0]> : !few
  %zeros = arith.constant dense<[0.0, -0.0, 0.0, -0.0]> : !few
  %base = arith.constant -3.0 : f64
  call @check(%tens, %powers, %zeros) : (!few, !few, !few) -> ()
  call @check_long(%base) : (f64) -> ()
  return
}
