<?xml version="1.0" encoding="UTF-8"?>
<FindBugsFilter>
  <!-- A formatted text block is SQL, shell or YAML, whose lines end in \n on every system. -->
  <Match>
    <Bug pattern="VA_FORMAT_STRING_USES_NEWLINE" />
  </Match>
</FindBugsFilter>
