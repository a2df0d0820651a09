ENTRY(_start)

/* OpenVM decodes every word of an executable segment, so code shares its segment with nothing. */
PHDRS {
  text PT_LOAD FLAGS(5);
}

SECTIONS {
  /* The stack grows down from the code. */
  . = 0x200000;
  stack_top = .;
  .text : { *(.text .text.*) } :text

  /* Untouched memory reads as zero, so it is left out of the image. */
  .bss (NOLOAD) : ALIGN(32) { *(.sbss .sbss.* .bss .bss.*) } :NONE

  /DISCARD/ : { *(.comment .eh_frame .note.* .riscv.attributes) }
}
