package io.jenkins.plugins.dbt.core.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final Progress progress = new Progress();

    @Test
    void takesTheVersionFromTheBannerUnlessTheLogNamesOne() {
        add("error in dbt-core 1.0.0\n");
        assertThat(progress.dbtVersion()).isEmpty();

        add("  dbt-core 2.0.0-alpha.4\n   Loading packages.yml\n");
        add("Installing\n".repeat(500));
        add("Finished\n");
        assertThat(progress.dbtVersion()).contains("2.0.0-alpha.4");

        add("", new Event.Began("id", "2.0.1"));
        assertThat(progress.dbtVersion()).contains("2.0.1");
    }

    private void add(String console, Event... events) {
        progress.add(
                new Poll.News(Poll.Cursor.START, console, List.of(events), 0, 0, false, false, false), Duration.ZERO);
    }
}
