/* kiln: MLIR text in, fast native calls out. */
#ifndef KILN_KILN_H
#define KILN_KILN_H
#endif
