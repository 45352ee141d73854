package io.jenkins.plugins.dbt.core.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.Invoker;
import io.jenkins.plugins.dbt.core.invocation.Observer;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.testing.LocalHost;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlotVarSearchTest {
    private static final Window WINDOW = new Window(null, Instant.parse("2027-01-02T03:00:00Z"));

    @TempDir
    private Path folder;

    private boolean mayRead(String line) throws IOException {
        return new SlotVarSearch(DbtCommand.parse(line), folder.toString(), null, Map.of()).run();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            false | models/a.sql                | {{ var('region', 'eu') }} {{ env_var("DBT_SLOT_END") }}
            false | models/a.yml                | columns: [{name: slot_start}]
            true  | models/a.yml                | identifier: '{{ var(''slot_end'') }}'
            true  | models/a.yml                | identifier: "{{ var(\\"slot_end\\") }}"
            false | target/compiled/a.sql       | {{ var('slot_start') }}
            true  | models/a.sql                | {{ var('slot_start') }}
            true  | models/a.sql                | {{ var('slot_' ~ side) }}
            true  | models/a.sql                | {% set get = var %}
            true  | models/.old/sources.yml     | identifier: "{{ var(name) }}"
            true  | macros/a.sql                | {{ invocation_args_dict }}
            true  | dbt_packages/p/macros/a.sql | {{ var("scheduled_for") }}
            true  | profiles.yml                | schema: "{{ var('slot_end') }}"
            true  | dbt_project.yml             | model-paths: ["../shared"]
            true  | dbt_project.yml             | packages-install-path: .packages
            """)
    void whateverIsInDoubtCountsAsReadingTheSlot(boolean reads, String file, String text) throws IOException {
        RealDbt.project(folder, Map.of(file, text));

        assertThat(mayRead("build")).isEqualTo(reads);
    }

    @Test
    void soDoVarsThatNameItAndProfilesThatAreOutOfSight() throws IOException {
        RealDbt.project(folder, Map.of());

        assertThat(mayRead("build --vars \"{day: '{{ var(name) }}'}\"")).isTrue();
        assertThat(mayRead("build --profiles-dir /etc/dbt")).isTrue();
        Files.delete(folder.resolve("profiles.yml"));
        assertThat(mayRead("build")).isTrue();
    }

    @Test
    @Tag("slow")
    @Tag(RealDbt.EVERY_VERSION)
    void dbtKeepsItsParseCacheFromSlotToSlotUntilAModelReadsTheSlot() throws IOException {
        Path project = RealDbt.project(
                folder.resolve("shop"), Map.of("models/a.sql", "select '{{ env_var('DBT_SLOT_END') }}'"));

        run(project, new Window(null, Instant.EPOCH));
        assertThat(run(project, WINDOW)).contains("parse cache").doesNotContain("Unable to do partial parsing");
        assertThat(RealDbt.query(project.resolve("shop.duckdb"), "from a")).containsExactly("2027-01-02T03:00:00Z");

        RealDbt.write(project, Map.of("models/a.sql", "select 'var {{ var('slot_end', 'absent') }}'"));
        run(project, WINDOW);
        assertThat(RealDbt.query(project.resolve("shop.duckdb"), "from a")).containsExactly("var 2027-01-02T03:00:00Z");
    }

    private String run(Path project, Window window) throws IOException {
        StringBuilder console = new StringBuilder();
        Observer observer = new Observer() {
            @Override
            public void console(String text) {
                console.append(text);
            }
        };
        Workspace workspace = new Workspace(
                project.toString(),
                null,
                folder.resolve("scratch").toString(),
                RealDbt.executable(),
                RealDbt.env(),
                List.of());
        new Invoker(new LocalHost(), workspace, observer)
                .invoke(new Request(DbtCommand.parse("run"), window, false, null, 0), true);
        return console.toString();
    }
}
