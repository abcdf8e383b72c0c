/* The `check_shapes` hooks of memref's ops. Other dialects' ops of the same kinds use them too. */
#pragma once

#include "dialects/kiln/require.h"

void check_alignment(const ShapeCheck *s);
void check_byte_view(const ShapeCheck *s);
void check_cast(const ShapeCheck *s);
void check_collapse_shape(const ShapeCheck *s);
/* For an op whose first two operands are a source and a destination. */
void check_copy(const ShapeCheck *s);
void check_dim(const ShapeCheck *s);
void check_expand_shape(const ShapeCheck *s);
void check_reinterpret_cast(const ShapeCheck *s);
void check_reshape(const ShapeCheck *s);
void check_slice(const ShapeCheck *s);
/* For an op whose slice is one of `whole`. */
void check_slice_of(const ShapeCheck *s, Value *whole);
