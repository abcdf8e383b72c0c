/* What a frontend may tell privatize.c. */
#pragma once

/* A unit attribute of the op that combines an update with an element, where the program leaves open
 * in which order the updates are made. */
#define UNORDERED_UPDATE "kiln.unordered"
