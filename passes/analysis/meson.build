sources += files('aliases.c', 'conditions.c', 'footprints.c', 'induction.c', 'prover.c', 'ranges.c')
