ENTRY(_start)

/* SP1 decodes every word of an executable segment, so code shares its segment with nothing. */
PHDRS {
  text PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
}

SECTIONS {
  /* SP1 loads nothing below this address. The stack grows down from it. */
  . = 0x78000000;
  stack_top = .;
  .text : { *(.text .text.*) } :text

  /* The loader fills whole 8-byte words. */
  .data ALIGN(4096) : {
    *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.*)
    . = ALIGN(8);
  } :data

  /* Untouched memory reads as zero. Left out of the image, it costs rows only when it is used. */
  .bss (NOLOAD) : ALIGN(8) { *(.sbss .sbss.* .bss .bss.* COMMON) } :NONE

  /* Input must land in aligned memory that nothing has touched. */
  input_area = ALIGN(8);

  /DISCARD/ : { *(.comment .eh_frame .note.* .riscv.attributes) }
}
