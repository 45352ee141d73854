package io.jenkins.plugins.dbt.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.source.ParseInputs;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExampleProjectTest {
    @Test
    void readsItsSlotWithoutNeedingAFullParse() throws IOException {
        ParseInputs inputs = ParseInputs.of(Path.of("docs/example"), DbtCommand.parse("build"));

        assertThat(inputs.readsSlot()).isTrue();
        assertThat(inputs.doubt()).isNull();
        assertThat(inputs.slotDoubt()).isNull();
    }
}
