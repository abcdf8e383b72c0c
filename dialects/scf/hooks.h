/* The hooks that scf.c's rows name. */
#pragma once

#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/scf/scf.h"

Status scf_verify_execute_region(const Op *op);
Status scf_verify_for(const Op *op);
Status scf_verify_forall(const Op *op);
Status scf_verify_in_parallel(const Op *op);
Status scf_verify_if(const Op *op);
Status scf_verify_index_switch(const Op *op);
Status scf_verify_parallel(const Op *op);
Status scf_verify_reduce(const Op *op);
Status scf_verify_while(const Op *op);

Status scf_parse_execute_region(Parser *p, OpState *state);
Status scf_parse_for(Parser *p, OpState *state);
Status scf_parse_forall(Parser *p, OpState *state);
Status scf_parse_if(Parser *p, OpState *state);
Status scf_parse_index_switch(Parser *p, OpState *state);
Status scf_parse_parallel(Parser *p, OpState *state);
Status scf_parse_while(Parser *p, OpState *state);

void scf_print_execute_region(Printer *p, const Op *op);
void scf_print_for(Printer *p, const Op *op);
void scf_print_forall(Printer *p, const Op *op);
void scf_print_if(Printer *p, const Op *op);
void scf_print_index_switch(Printer *p, const Op *op);
void scf_print_parallel(Printer *p, const Op *op);
void scf_print_while(Printer *p, const Op *op);

extern const RegionFlow scf_forall_flow, scf_if_flow, scf_parallel_flow, scf_reduce_flow,
    scf_while_flow;
extern const LoopLike scf_for_loop, scf_forall_loop, scf_parallel_loop;
extern const Bufferizable scf_forall_on_buffers;

enum { SCF_PATTERN_COUNT = 13 };
extern const Pattern scf_patterns[SCF_PATTERN_COUNT];

/* A forall's attributes, indexed by FORALL_LOWER, FORALL_UPPER and FORALL_STEP. */
extern const char *const forall_static_names[3];
