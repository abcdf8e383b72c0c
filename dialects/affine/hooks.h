/* The hooks that affine.c's rows name. */
#pragma once

#include "dialects/affine/affine.h"

Status affine_verify_apply(const Op *op);
Status affine_verify_extremum(const Op *op);
Status affine_verify_access(const Op *op);
Status affine_verify_prefetch(const Op *op);
Status affine_verify_for(const Op *op);
Status affine_verify_if(const Op *op);
Status affine_verify_parallel(const Op *op);
Status affine_verify_basis(const Op *op);

Status affine_parse_apply(Parser *p, OpState *state);
Status affine_parse_access(Parser *p, OpState *state);
Status affine_parse_prefetch(Parser *p, OpState *state);
Status affine_parse_linearize(Parser *p, OpState *state);
Status affine_parse_for(Parser *p, OpState *state);
Status affine_parse_if(Parser *p, OpState *state);
Status affine_parse_parallel(Parser *p, OpState *state);

void affine_print_apply(Printer *p, const Op *op);
void affine_print_access(Printer *p, const Op *op);
void affine_print_prefetch(Printer *p, const Op *op);
void affine_print_linearize(Printer *p, const Op *op);
void affine_print_for(Printer *p, const Op *op);
void affine_print_if(Printer *p, const Op *op);
void affine_print_parallel(Printer *p, const Op *op);
