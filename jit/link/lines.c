/* Runs the line program of DWARF 4, for the one file and the one section that an object has. */
#include "jit/link/lines.h"

#include "jit/link/elf.h"

enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, CONST_ADD_PC = 8 };
enum { END_SEQUENCE = 1, SET_ADDRESS };

typedef struct __attribute__((packed)) LineHeader {
    uint32_t length;
    uint16_t version;
    uint32_t rest_length;
    uint8_t instruction_bytes, most_operations, is_statement;
    int8_t line_base;
    uint8_t line_range, first_special;
    uint8_t operand_counts[];
} LineHeader;

typedef struct LineMachine {
    const LineHeader *header;
    const uint8_t *at;
    const Elf64_Rela *next_address; /* each SET_ADDRESS has one, in order */
    ElfSymbols symbols;
    LineRow row;
} LineMachine;

static uint64_t take_leb128(LineMachine *machine, bool is_signed) {
    uint64_t number = 0, weight = 1;
    do {
        number += (*machine->at & 0x7f) * weight;
        weight <<= 7;
    } while (*machine->at++ & 0x80);
    return is_signed && machine->at[-1] & 0x40 ? number - weight : number;
}

static void run_extended(LineMachine *machine) {
    uint64_t length = take_leb128(machine, false);
    if (*machine->at == END_SEQUENCE)
        machine->row.line = 1;
    if (*machine->at == SET_ADDRESS) {
        const Elf64_Rela *address = machine->next_address++;
        machine->row.offset = machine->symbols.items[ELF64_R_SYM(address->r_info)].st_value +
                              (uint64_t)address->r_addend;
    }
    machine->at += length;
}

/* Returns whether the instruction completes a row. */
static bool step(LineMachine *machine) {
    const LineHeader *header = machine->header;
    int code = *machine->at++;
    bool is_special = code >= header->first_special;
    if (is_special || code == CONST_ADD_PC) {
        int both = (is_special ? code : UINT8_MAX) - header->first_special;
        machine->row.offset += (uint64_t)(both / header->line_range) * header->instruction_bytes;
        machine->row.line += is_special ? header->line_base + both % header->line_range : 0;
    } else if (code == EXTENDED) {
        run_extended(machine);
    } else if (code == ADVANCE_PC) {
        machine->row.offset += take_leb128(machine, false) * header->instruction_bytes;
    } else if (code == ADVANCE_LINE) {
        machine->row.line += (uint32_t)take_leb128(machine, true);
    } else {
        for (int i = 0; i < header->operand_counts[code - 1]; i++)
            take_leb128(machine, false);
    }
    return is_special || code == COPY;
}

LineRows read_lines(Arena *arena, Text object) {
    size_t count;
    const Elf64_Shdr *sections = elf_sections(object, &count), *addresses = sections;
    while (addresses < sections + count &&
           strcmp(elf_section_name(object, addresses), ".rela.debug_line") != 0)
        addresses++;
    LineRows rows = {0};
    if (addresses == sections + count)
        return rows;
    const LineHeader *header =
        (const LineHeader *)(object.data + sections[addresses->sh_info].sh_offset);
    const uint8_t *end = (const uint8_t *)header + sizeof header->length + header->length;
    LineMachine machine = {header, &header->instruction_bytes + header->rest_length,
                           (const Elf64_Rela *)(object.data + addresses->sh_offset),
                           elf_symbols(object), .row.line = 1};
    while (machine.at < end)
        if (step(&machine) && machine.row.line)
            PUSH(arena, &rows, machine.row);
    return rows;
}
