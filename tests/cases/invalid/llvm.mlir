// RUN: not kiln opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: a pointer has no element type
llvm.func @f(!llvm.ptr<f32>)

// -----

// CHECK: error: 'index' is not a type of the llvm dialect's values
llvm.func @f(!llvm.struct<(index)>)

// -----

// CHECK: error: this type is past kiln's limit
llvm.func @f(!llvm.array<99999999999 x array<99999999999 x i8>>)

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'llvm.getelementptr' needs index 1 to name a member
llvm.func @f(%p: !llvm.ptr, %i: i32, %x: f32) {
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'llvm.trunc' cannot turn i32 into i64
llvm.func @f(%p: !llvm.ptr, %i: i32, %x: f32) {
  %0 = llvm.trunc %i : i32 to i64
  llvm.return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'llvm.bitcast' cannot turn f32 into i64
llvm.func @f(%p: !llvm.ptr, %i: i32, %x: f32) {
  %0 = llvm.bitcast %x : f32 to i64
  llvm.return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'llvm.load' cannot have the ordering 'release'
llvm.func @f(%p: !llvm.ptr, %i: i32, %x: f32) {
  %0 = llvm.load %p atomic release : !llvm.ptr -> i32
  llvm.return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'llvm.atomicrmw' cannot do that operation on f32
llvm.func @f(%p: !llvm.ptr, %i: i32, %x: f32) {
  %0 = llvm.atomicrmw add %p, %x monotonic : !llvm.ptr, f32
  llvm.return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'llvm.cmpxchg' is atomic only on 8, 16, 32 or 64 bits
llvm.func @f(%p: !llvm.ptr, %i: i128) {
  %0 = llvm.cmpxchg %p, %i, %i monotonic monotonic : !llvm.ptr, i128
  llvm.return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'llvm.alloca' needs an alignment that is a power of two
llvm.func @f(%p: !llvm.ptr, %i: i32, %x: f32) {
  %0 = llvm.alloca %i x i8 {alignment = 3 : i64} : (i32) -> !llvm.ptr
  llvm.return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'llvm.mlir.constant' has the value 1 : i32, which is not one of f32
llvm.func @f() {
  %0 = llvm.mlir.constant(1 : i32) : f32
  llvm.return
}

// -----

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'llvm.mlir.global' is thread_local
llvm.mlir.global thread_local @g(1 : i32) : i32

// -----

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'llvm.func' has at most one result
llvm.func @f() -> (i32, i32)

// -----

// CHECK: :[[@LINE+3]]:{{[0-9]+}}: error: 'llvm.call' needs 'vararg(...)'
llvm.func @g(...)
llvm.func @f() {
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'llvm.return' has 0 operands
llvm.func @f() -> i32 {
  llvm.return
}

// -----

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'llvm.shufflevector' has no lane 4
llvm.func @f(%v: vector<2xi8>) {
  %0 = llvm.shufflevector %v, %v [4] : vector<2xi8>
  llvm.return
}

// -----

// CHECK: error: 'llvm.mlir.addressof'
%0:2 = "llvm.mlir.addressof"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.extractelement'
%0:2 = "llvm.extractelement"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.extractvalue'
%0:2 = "llvm.extractvalue"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fence'
%0:2 = "llvm.fence"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.freeze'
%0:2 = "llvm.freeze"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.icmp'
%0:2 = "llvm.icmp"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.insertelement'
%0:2 = "llvm.insertelement"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.insertvalue'
%0:2 = "llvm.insertvalue"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.inttoptr'
%0:2 = "llvm.inttoptr"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.mlir.poison'
%0:2 = "llvm.mlir.poison"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.ptrtoint'
%0:2 = "llvm.ptrtoint"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.stackrestore'
%0:2 = "llvm.intr.stackrestore"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.stacksave'
%0:2 = "llvm.intr.stacksave"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.store'
%0:2 = "llvm.store"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.mlir.undef'
%0:2 = "llvm.mlir.undef"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.mlir.zero'
%0:2 = "llvm.mlir.zero"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.br'
%0:2 = "llvm.br"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.cond_br'
%0:2 = "llvm.cond_br"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.switch'
%0:2 = "llvm.switch"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.unreachable'
%0:2 = "llvm.unreachable"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.select'
%0:2 = "llvm.select"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fcmp'
%0:2 = "llvm.fcmp"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fneg'
%0:2 = "llvm.fneg"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.add'
%0:2 = "llvm.add"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.sub'
%0:2 = "llvm.sub"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.mul'
%0:2 = "llvm.mul"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.and'
%0:2 = "llvm.and"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.or'
%0:2 = "llvm.or"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.xor'
%0:2 = "llvm.xor"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.shl'
%0:2 = "llvm.shl"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.lshr'
%0:2 = "llvm.lshr"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.ashr'
%0:2 = "llvm.ashr"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.sdiv'
%0:2 = "llvm.sdiv"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.udiv'
%0:2 = "llvm.udiv"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.srem'
%0:2 = "llvm.srem"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.urem'
%0:2 = "llvm.urem"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fadd'
%0:2 = "llvm.fadd"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fsub'
%0:2 = "llvm.fsub"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fmul'
%0:2 = "llvm.fmul"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fdiv'
%0:2 = "llvm.fdiv"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.frem'
%0:2 = "llvm.frem"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.sext'
%0:2 = "llvm.sext"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.zext'
%0:2 = "llvm.zext"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fptrunc'
%0:2 = "llvm.fptrunc"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fpext'
%0:2 = "llvm.fpext"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.sitofp'
%0:2 = "llvm.sitofp"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.uitofp'
%0:2 = "llvm.uitofp"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fptosi'
%0:2 = "llvm.fptosi"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.fptoui'
%0:2 = "llvm.fptoui"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.addrspacecast'
%0:2 = "llvm.addrspacecast"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.acos'
%0:2 = "llvm.intr.acos"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.asin'
%0:2 = "llvm.intr.asin"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.atan'
%0:2 = "llvm.intr.atan"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.atan2'
%0:2 = "llvm.intr.atan2"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.ceil'
%0:2 = "llvm.intr.ceil"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.cos'
%0:2 = "llvm.intr.cos"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.copysign'
%0:2 = "llvm.intr.copysign"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.cosh'
%0:2 = "llvm.intr.cosh"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.exp'
%0:2 = "llvm.intr.exp"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.exp2'
%0:2 = "llvm.intr.exp2"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.fabs'
%0:2 = "llvm.intr.fabs"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.floor'
%0:2 = "llvm.intr.floor"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.fma'
%0:2 = "llvm.intr.fma"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.fmuladd'
%0:2 = "llvm.intr.fmuladd"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.log'
%0:2 = "llvm.intr.log"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.log10'
%0:2 = "llvm.intr.log10"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.log2'
%0:2 = "llvm.intr.log2"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.pow'
%0:2 = "llvm.intr.pow"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.maximum'
%0:2 = "llvm.intr.maximum"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.maxnum'
%0:2 = "llvm.intr.maxnum"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.minimum'
%0:2 = "llvm.intr.minimum"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.minnum'
%0:2 = "llvm.intr.minnum"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.nearbyint'
%0:2 = "llvm.intr.nearbyint"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.rint'
%0:2 = "llvm.intr.rint"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.round'
%0:2 = "llvm.intr.round"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.roundeven'
%0:2 = "llvm.intr.roundeven"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.sin'
%0:2 = "llvm.intr.sin"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.sinh'
%0:2 = "llvm.intr.sinh"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.sqrt'
%0:2 = "llvm.intr.sqrt"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.tan'
%0:2 = "llvm.intr.tan"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.tanh'
%0:2 = "llvm.intr.tanh"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.trunc'
%0:2 = "llvm.intr.trunc"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.smax'
%0:2 = "llvm.intr.smax"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.smin'
%0:2 = "llvm.intr.smin"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.umax'
%0:2 = "llvm.intr.umax"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.umin'
%0:2 = "llvm.intr.umin"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.ctpop'
%0:2 = "llvm.intr.ctpop"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.abs'
%0:2 = "llvm.intr.abs"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.ctlz'
%0:2 = "llvm.intr.ctlz"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.cttz'
%0:2 = "llvm.intr.cttz"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.powi'
%0:2 = "llvm.intr.powi"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.is.fpclass'
%0:2 = "llvm.intr.is.fpclass"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.bitreverse'
%0:2 = "llvm.intr.bitreverse"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.bswap'
%0:2 = "llvm.intr.bswap"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.fshl'
%0:2 = "llvm.intr.fshl"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.fshr'
%0:2 = "llvm.intr.fshr"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.sadd.sat'
%0:2 = "llvm.intr.sadd.sat"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.uadd.sat'
%0:2 = "llvm.intr.uadd.sat"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.ssub.sat'
%0:2 = "llvm.intr.ssub.sat"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.usub.sat'
%0:2 = "llvm.intr.usub.sat"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.sadd.with.overflow'
%0:2 = "llvm.intr.sadd.with.overflow"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.uadd.with.overflow'
%0:2 = "llvm.intr.uadd.with.overflow"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.ssub.with.overflow'
%0:2 = "llvm.intr.ssub.with.overflow"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.usub.with.overflow'
%0:2 = "llvm.intr.usub.with.overflow"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.smul.with.overflow'
%0:2 = "llvm.intr.smul.with.overflow"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.umul.with.overflow'
%0:2 = "llvm.intr.umul.with.overflow"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.add'
%0:2 = "llvm.intr.vector.reduce.add"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.mul'
%0:2 = "llvm.intr.vector.reduce.mul"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.and'
%0:2 = "llvm.intr.vector.reduce.and"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.or'
%0:2 = "llvm.intr.vector.reduce.or"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.xor'
%0:2 = "llvm.intr.vector.reduce.xor"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.smax'
%0:2 = "llvm.intr.vector.reduce.smax"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.smin'
%0:2 = "llvm.intr.vector.reduce.smin"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.umax'
%0:2 = "llvm.intr.vector.reduce.umax"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.umin'
%0:2 = "llvm.intr.vector.reduce.umin"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.fmax'
%0:2 = "llvm.intr.vector.reduce.fmax"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.fmin'
%0:2 = "llvm.intr.vector.reduce.fmin"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.fmaximum'
%0:2 = "llvm.intr.vector.reduce.fmaximum"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.fminimum'
%0:2 = "llvm.intr.vector.reduce.fminimum"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.fadd'
%0:2 = "llvm.intr.vector.reduce.fadd"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.vector.reduce.fmul'
%0:2 = "llvm.intr.vector.reduce.fmul"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.memcpy'
%0:2 = "llvm.intr.memcpy"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.memmove'
%0:2 = "llvm.intr.memmove"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.memset'
%0:2 = "llvm.intr.memset"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.prefetch'
%0:2 = "llvm.intr.prefetch"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.masked.load'
%0:2 = "llvm.intr.masked.load"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.masked.gather'
%0:2 = "llvm.intr.masked.gather"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.masked.store'
%0:2 = "llvm.intr.masked.store"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.masked.scatter'
%0:2 = "llvm.intr.masked.scatter"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.masked.expandload'
%0:2 = "llvm.intr.masked.expandload"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.masked.compressstore'
%0:2 = "llvm.intr.masked.compressstore"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.assume'
%0:2 = "llvm.intr.assume"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.expect'
%0:2 = "llvm.intr.expect"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.lifetime.start'
%0:2 = "llvm.intr.lifetime.start"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.lifetime.end'
%0:2 = "llvm.intr.lifetime.end"() : () -> (index, index)

// -----

// CHECK: error: 'llvm.intr.trap'
%0:2 = "llvm.intr.trap"() : () -> (index, index)
