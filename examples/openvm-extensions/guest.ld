ENTRY(_start)

/* OpenVM decodes every word of an executable segment, so code shares its segment with nothing. */
PHDRS {
  text PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
}

SECTIONS {
  /* The stack grows down from the code. */
  . = 0x200000;
  stack_top = .;
  .text : { *(.text .text.*) } :text
  .data : ALIGN(32) { *(.*rodata* .*data* .*bss*) } :data

  /DISCARD/ : { *(.comment .eh_frame .note.* .riscv.attributes) }
}
